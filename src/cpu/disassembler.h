#pragma once

#include <string>

#include "cpu/state.h"

namespace test65::cpu {

/// An instruction as it stood in memory. Unused operand bytes are ignored.
struct Encoded {
  std::uint16_t address = 0;
  std::array<std::uint8_t, 3> bytes{};
  BankId bank = ram_bank;
};

Encoded encoded_at(const State& state, std::uint16_t address);

/// "LDA ($12),Y".
std::string disassemble(Variant variant, const Encoded& instruction);

/// "A=$01 X=$00 Y=$00 SP=$FD nv-bdIzc".
std::string describe(const Registers& registers);
void append_description(const Registers& registers, std::string& text);

}  // namespace test65::cpu
