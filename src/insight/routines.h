#pragma once

// Divides a part's code into routines.

#include "insight/code_finder.h"

namespace test65::insight {

struct Routines {
  /// By the address of the first instruction.
  std::map<std::uint16_t, std::string> names;
  /// For each instruction, that of its routine.
  std::map<std::uint16_t, std::uint16_t> entries;
};

/// The best of the names for an address, or else "$C000".
std::string name_at(const Part& part, std::uint16_t address);

Routines find_routines(const Part& part, cpu::Variant variant, const Addresses& code);

}  // namespace test65::insight
