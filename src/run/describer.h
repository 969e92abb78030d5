#pragma once

// Puts addresses and instructions into the user's own terms: labels and source lines.

#include "backend/backend.h"

namespace test65::run {

class Describer {
 public:
  Describer(const program::Symbols& symbols, const model::MachineSetup& machine, cpu::Variant variant)
      : symbols_(symbols), machine_(machine), variant_(variant) {}

  /// "product+1 ($00FD)", or only the address.
  std::string data(std::uint16_t address) const;
  std::string code(std::uint16_t address, model::Bank bank) const;

  /// "multiply+12" and "src/math.s:41". Each is empty if it is not known.
  std::string code_name(std::uint16_t address, model::Bank bank) const;
  std::string source_place(std::uint16_t address, model::Bank bank) const;

  const cpu::Instruction& row_of(const cpu::Encoded& instruction) const {
    return cpu::opcode_table(variant_)[instruction.bytes[0]];
  }

  /// "`sta product+1` at src/math.s:41, multiply+12 ($C01E)", as far as that is known.
  std::string instruction(const backend::Step& step) const;
  std::string instruction_and_registers(const backend::Step& step) const;
  std::string mnemonic(const backend::Step& step) const;

  /// A line for each, innermost first.
  std::vector<std::string> callers(std::span<const backend::Step> open_calls) const;

  /// A trace line, up to its registers.
  std::string trace_start(const cpu::Encoded& instruction) const;

  /// These end in a line break, and have sim6502's layout.
  std::string trace_line(const backend::Step& step) const;
  std::string dump(std::uint16_t address, std::span<const std::uint8_t> bytes) const;

 private:
  program::Place place_of(std::uint16_t address, model::Bank bank) const;

  const program::Symbols& symbols_;
  const model::MachineSetup& machine_;
  cpu::Variant variant_;
};

}  // namespace test65::run
