#include "cpu/disassembler.h"

#include "base/format.h"
#include "base/text.h"
#include "cpu/instructions.h"

namespace test65::cpu {
namespace {

/// In the order of Op.
constexpr std::string_view mnemonics =
    "ADC AND BIT CMP CPX CPY EOR LDA LDX LDY ORA SBC NOP ALR ANC ANE ARR LAS LAX LXA SBX "
    "ASL DEC INC LSR ROL ROR TRB TSB RMB SMB DCP ISC RLA RRA SLO SRE "
    "STA STX STY STZ SAX SHA SHX SHY TAS "
    "CLC CLD CLI CLV SEC SED SEI DEX DEY INX INY TAX TAY TSX TXA TXS TYA PHA PHP PHX PHY PLA PLP PLX PLY "
    "BCC BCS BEQ BMI BNE BPL BVC BVS BRA BBR BBS "
    "JMP JSR RTS RTI BRK JAM STP WAI ";
static_assert(mnemonics.size() == 4 * op_count);

std::string operand_text(const Instruction& row, const Encoded& instruction) {
  const unsigned byte = instruction.bytes[1];
  const unsigned word = byte | unsigned{instruction.bytes[2]} << 8;
  const unsigned target = branch_target(instruction.address + row.length(), instruction.bytes[row.length() - 1]);
  switch (row.mode) {
    case Mode::imp: break;
    case Mode::acc: return " A";
    case Mode::imm: return format(" #${:02X}", byte);
    case Mode::zp: return format(" ${:02X}", byte);
    case Mode::zpx: return format(" ${:02X},X", byte);
    case Mode::zpy: return format(" ${:02X},Y", byte);
    case Mode::izx: return format(" (${:02X},X)", byte);
    case Mode::izy: return format(" (${:02X}),Y", byte);
    case Mode::izp: return format(" (${:02X})", byte);
    case Mode::rel: return format(" ${:04X}", target);
    case Mode::abs: return format(" ${:04X}", word);
    case Mode::abx: return format(" ${:04X},X", word);
    case Mode::aby: return format(" ${:04X},Y", word);
    case Mode::ind: return format(" (${:04X})", word);
    case Mode::iax: return format(" (${:04X},X)", word);
    case Mode::zpr: return format(" ${:02X},${:04X}", byte, target);
  }
  return "";
}

}  // namespace

Encoded encoded_at(const State& state, std::uint16_t address) {
  const auto byte = [&](unsigned offset) { return state.visible(static_cast<std::uint16_t>(address + offset)); };
  return {address, {byte(0), byte(1), byte(2)}, state.bank_at(address)};
}

std::string disassemble(Variant variant, const Encoded& instruction) {
  const Instruction& row = opcode_table(variant)[instruction.bytes[0]];
  std::string text(mnemonics.substr(4 * static_cast<std::size_t>(row.op), 3));
  if (is_bit_instruction(row.op)) text += std::to_string(row.bit);
  return text + operand_text(row, instruction);
}

void append_description(const Registers& registers, std::string& text) {
  constexpr std::string_view flags = "NV-BDIZC";
  append_hex(text += "A=$", registers.a);
  append_hex(text += " X=$", registers.x);
  append_hex(text += " Y=$", registers.y);
  append_hex(text += " SP=$", registers.s);
  text += ' ';
  for (unsigned position = 0; position < flags.size(); ++position) {
    text += (registers.p & 0x80U >> position) != 0 ? flags[position] : to_lower(flags[position]);
  }
}

std::string describe(const Registers& registers) {
  std::string text;
  append_description(registers, text);
  return text;
}

}  // namespace test65::cpu
