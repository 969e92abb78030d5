#include "run/mutation/operators.h"

namespace test65::run {
namespace {

using enum cpu::Op;
using cpu::Mode;

constexpr std::uint8_t nop_opcode = 0xEA;

constexpr std::string_view branch_sense = "branch sense";
constexpr std::string_view carry_set_up = "carry set-up";
constexpr std::string_view operand_off_by_one = "operand off by one";
constexpr std::string_view register_swapped = "register swapped";
constexpr std::string_view operation_swapped = "operation swapped";
constexpr std::string_view instruction_removed = "instruction removed";

/// Either can become the other.
struct Swap {
  std::string_view operator_name;
  cpu::Op one;
  cpu::Op other;
};

constexpr auto swaps = std::to_array<Swap>({
    {branch_sense, bcc, bcs},      {branch_sense, beq, bne},       {branch_sense, bmi, bpl},
    {branch_sense, bvc, bvs},      {branch_sense, bbr, bbs},       {carry_set_up, clc, sec},
    {register_swapped, lda, ldx},  {register_swapped, ldx, ldy},   {register_swapped, sta, stx},
    {register_swapped, stx, sty},  {register_swapped, cmp, cpx},   {register_swapped, cpx, cpy},
    {register_swapped, inx, iny},  {register_swapped, dex, dey},   {register_swapped, tax, tay},
    {register_swapped, txa, tya},  {register_swapped, phx, phy},   {register_swapped, plx, ply},
    {operation_swapped, adc, sbc}, {operation_swapped, and_, ora}, {operation_swapped, ora, eor},
    {operation_swapped, asl, lsr}, {operation_swapped, rol, ror},  {operation_swapped, asl, rol},
    {operation_swapped, lsr, ror}, {operation_swapped, inc, dec},  {operation_swapped, inx, dex},
    {operation_swapped, iny, dey}, {operation_swapped, cld, sed},  {operation_swapped, cli, sei},
    {operation_swapped, trb, tsb}, {operation_swapped, rmb, smb},
});

}  // namespace

std::vector<Mutation> mutations_of(cpu::Variant variant, const cpu::Encoded& instruction) {
  const cpu::OpcodeTable& table = cpu::opcode_table(variant);
  const cpu::Instruction& row = table[instruction.bytes[0]];
  std::vector<Mutation> mutations;
  if (row.op == nop) return mutations;
  const auto add = [&](std::string_view name, std::array<std::uint8_t, 3> bytes) {
    mutations.push_back({name, {bytes.begin(), bytes.begin() + row.length()}});
  };
  const auto add_if_it_exists = [&](std::string_view name, cpu::Op op, Mode mode) {
    const auto* found = std::ranges::find_if(table, [&](const cpu::Instruction& other) {
      return other.documented && other.op == op && other.mode == mode && other.bit == row.bit;
    });
    if (found != table.end())
      add(name, {static_cast<std::uint8_t>(found - table.begin()), instruction.bytes[1], instruction.bytes[2]});
  };
  for (const auto& [name, one, other] : swaps) {
    if (row.op == one || row.op == other) add_if_it_exists(name, row.op == one ? other : one, row.mode);
  }
  if (row.mode == Mode::abx || row.mode == Mode::aby)
    add_if_it_exists(register_swapped, row.op, row.mode == Mode::abx ? Mode::aby : Mode::abx);
  // A jump into the middle of an instruction is not a mistake that anyone makes.
  if (row.length() > 1 && !cpu::transfers_control(row.op)) {
    for (const int step : {1, -1}) {
      const int operand = instruction.bytes[1] + (instruction.bytes[2] << 8) + step;
      add(operand_off_by_one,
          {instruction.bytes[0], static_cast<std::uint8_t>(operand), static_cast<std::uint8_t>(operand >> 8)});
    }
  }
  add(instruction_removed, {nop_opcode, nop_opcode, nop_opcode});
  return mutations;
}

cpu::Encoded mutated(cpu::Encoded instruction, const Mutation& mutation) {
  std::ranges::copy(mutation.bytes, instruction.bytes.begin());
  return instruction;
}

}  // namespace test65::run
