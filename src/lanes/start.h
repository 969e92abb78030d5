#pragma once

// The machine that each input of a sweep starts from, as far as lanes need to know it.

#include <vector>

#include "cpu/state.h"

namespace test65::lanes {

/// Bits of Start::marks. An input that does what one of them forbids is left to the scalar engines.
namespace mark {
constexpr std::uint8_t no_read = 0x01;
constexpr std::uint8_t no_write = 0x02;
/// No instruction may begin here.
constexpr std::uint8_t no_arrival = 0x04;
/// It may be read only once the input has written it.
constexpr std::uint8_t unwritten = 0x08;
}  // namespace mark

/// What comes from the test, and not from the machine.
struct Given {
  std::uint64_t cycle_limit = INT64_MAX;
  /// By slot.
  std::vector<std::int64_t> variables{};
};

struct Start {
  Given given;
  cpu::Variant variant = cpu::Variant::nmos;
  cpu::Registers registers{};
  /// For each address.
  std::vector<std::uint8_t> bytes = std::vector<std::uint8_t>(cpu::address_count);
  std::vector<std::uint8_t> marks = std::vector<std::uint8_t>(cpu::address_count);
  std::array<cpu::BankId, cpu::window_count> banks{};
  bool forbids_undocumented = false;
};

}  // namespace test65::lanes
