#pragma once

// Where an instruction's operand is, and the stack.

#include "cpu/core.h"
#include "cpu/opcodes.h"

namespace test65::cpu {

template <Core C>
TEST65_INLINE typename C::Word operand_word(C& cpu) {
  const auto low = cpu.fetch(1);
  return cpu.join(low, cpu.fetch(2));
}

template <Core C>
TEST65_INLINE typename C::Word read_pointer(C& cpu, typename C::Word low_at, typename C::Word high_at) {
  const auto low = cpu.read(low_at, Purpose::pointer);
  return cpu.join(low, cpu.read(high_at, Purpose::pointer));
}

template <Core C>
TEST65_INLINE typename C::Word read_pointer(C& cpu, typename C::Word at) {
  return read_pointer(cpu, at, cpu.index(at, cpu.byte(1)));
}

/// A pointer at $FF has its high byte at $00.
template <Core C>
TEST65_INLINE typename C::Word zero_page_pointer(C& cpu, typename C::Byte at) {
  return read_pointer(cpu, cpu.widen(at), cpu.widen(cpu.add(at, cpu.byte(1))));
}

template <Core C>
struct Indexed {
  typename C::Word base;
  typename C::Byte index;
};

/// For the three modes that can cross a page.
template <Core C>
TEST65_INLINE Indexed<C> indexed_operand(C& cpu, Mode mode) {
  if (mode == Mode::izy) return {zero_page_pointer(cpu, cpu.fetch(1)), cpu.y};
  return {operand_word(cpu), mode == Mode::abx ? cpu.x : cpu.y};
}

/// Writes always spend the cycle that fixes the high byte. Reads, and the 65C02's shifts, spend it only if needed.
constexpr bool pays_for_page_crossing(Instruction row) {
  return reads_operand(row.op) || (modifies_operand(row.op) && row.cycles == 6);
}

template <Core C>
TEST65_INLINE typename C::Word operand_address(C& cpu, Instruction row) {
  switch (row.mode) {
    case Mode::zp:
    case Mode::zpr: return cpu.widen(cpu.fetch(1));
    case Mode::zpx: return cpu.widen(cpu.add(cpu.x, cpu.fetch(1)));
    case Mode::zpy: return cpu.widen(cpu.add(cpu.y, cpu.fetch(1)));
    case Mode::izx: return zero_page_pointer(cpu, cpu.add(cpu.x, cpu.fetch(1)));
    case Mode::izp: return zero_page_pointer(cpu, cpu.fetch(1));
    case Mode::abs: return operand_word(cpu);
    default: {
      const auto operand = indexed_operand(cpu, row.mode);
      if (pays_for_page_crossing(row)) cpu.spend_if_page_crossed(operand.base, operand.index);
      return cpu.index(operand.base, operand.index);
    }
  }
}

template <Core C>
TEST65_INLINE typename C::Byte read_operand(C& cpu, Instruction row) {
  return row.mode == Mode::imm ? cpu.fetch(1) : cpu.read(operand_address(cpu, row), Purpose::data);
}

template <Core C>
TEST65_INLINE typename C::Word jump_target(C& cpu, Mode mode) {
  const auto operand = operand_word(cpu);
  if (mode == Mode::abs) return operand;
  if (mode == Mode::iax) return read_pointer(cpu, cpu.index(operand, cpu.x));
  if (cpu.is_cmos()) return read_pointer(cpu, operand);
  // NMOS does not carry into the pointer's page: JMP ($30FF) takes its high byte from $3000.
  return read_pointer(cpu, operand, cpu.join(cpu.add(cpu.low(operand), cpu.byte(1)), cpu.high(operand)));
}

template <Core C>
TEST65_INLINE void push(C& cpu, typename C::Byte value) {
  cpu.write(cpu.join(cpu.s, cpu.byte(1)), value, Purpose::stack);
  cpu.s = cpu.sub(cpu.s, cpu.byte(1));
}

template <Core C>
TEST65_INLINE typename C::Byte pull(C& cpu) {
  cpu.s = cpu.add(cpu.s, cpu.byte(1));
  return cpu.read(cpu.join(cpu.s, cpu.byte(1)), Purpose::stack);
}

template <Core C>
TEST65_INLINE void push_word(C& cpu, typename C::Word value) {
  push(cpu, cpu.high(value));
  push(cpu, cpu.low(value));
}

template <Core C>
TEST65_INLINE typename C::Word pull_word(C& cpu) {
  const auto low = pull(cpu);
  return cpu.join(low, pull(cpu));
}

}  // namespace test65::cpu
