#pragma once

#include <cstdint>
#include <string_view>

namespace test65::run {

/// The usual name of the C64's KERNAL or BASIC routine at an address; empty if there is none.
std::string_view c64_routine_at(std::uint16_t address);

}  // namespace test65::run
