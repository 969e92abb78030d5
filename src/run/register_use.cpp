#include "run/register_use.h"

#include <algorithm>

namespace test65::run {
namespace {

using model::Register;
using enum cpu::Op;

bool is_one_of(const cpu::Instruction& instruction, std::initializer_list<cpu::Op> ops) {
  return std::ranges::count(ops, instruction.op) > 0;
}

bool works_on_a(const cpu::Instruction& instruction) {
  return instruction.mode == cpu::Mode::acc || is_one_of(instruction, {adc, sbc, and_, ora, eor});
}

}  // namespace

bool writes_register(const cpu::Instruction& instruction, Register name) {
  const auto is = [&](std::initializer_list<cpu::Op> ops) { return is_one_of(instruction, ops); };
  const bool pulls_flags = is({plp, rti});
  const bool shifts_or_compares = is({asl, lsr, rol, ror, cmp, cpx, cpy});
  switch (name) {
    case Register::a: return works_on_a(instruction) || is({lda, pla, txa, tya});
    case Register::x: return is({ldx, tax, tsx, inx, dex});
    case Register::y: return is({ldy, tay, iny, dey});
    case Register::negative:
    case Register::zero:
      return pulls_flags || shifts_or_compares || is({inc, dec, bit}) || writes_register(instruction, Register::a) ||
             writes_register(instruction, Register::x) || writes_register(instruction, Register::y);
    case Register::carry: return pulls_flags || shifts_or_compares || is({adc, sbc, clc, sec});
    case Register::overflow: return pulls_flags || is({adc, sbc, bit, clv});
    case Register::decimal: return pulls_flags || is({cld, sed});
    case Register::interrupt_disable: return pulls_flags || is({cli, sei, brk});
    default: return false;
  }
}

bool reads_register(const cpu::Instruction& instruction, Register name) {
  const auto is = [&](std::initializer_list<cpu::Op> ops) { return is_one_of(instruction, ops); };
  const bool pushes_or_writes = is({php, brk}) || writes_register(instruction, name);
  switch (name) {
    case Register::a: return works_on_a(instruction) || is({sta, pha, tax, tay, cmp, bit});
    case Register::x: return is({stx, txa, txs, inx, dex, cpx});
    case Register::y: return is({sty, tya, iny, dey, cpy});
    case Register::negative: return pushes_or_writes || is({bmi, bpl});
    case Register::zero: return pushes_or_writes || is({beq, bne});
    case Register::carry: return pushes_or_writes || is({bcc, bcs});
    case Register::overflow: return pushes_or_writes || is({bvc, bvs});
    case Register::decimal: return pushes_or_writes || is({adc, sbc});
    case Register::interrupt_disable: return pushes_or_writes;
    default: return false;
  }
}

}  // namespace test65::run
