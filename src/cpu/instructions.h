#pragma once

// What each instruction means, written once for every engine:
//
//   execute<Op::lda>(cpu, row);  // the operation is known when test65 is built
//   execute(cpu, row);           // it is not
//
// The caller charges `row.cycles` and, unless the instruction jumped, steps past it.

#include <utility>

#include "cpu/addressing.h"
#include "cpu/arithmetic.h"

namespace test65::cpu {

constexpr std::uint16_t nmi_vector = 0xFFFA;
constexpr std::uint16_t reset_vector = 0xFFFC;
constexpr std::uint16_t irq_vector = 0xFFFE;
constexpr unsigned interrupt_cycles = 7;

/// What ANE and LXA OR into A. It varies between chips; this is the value that the public test vectors assume.
constexpr std::uint8_t unstable_bits = 0xEE;

template <Core C>
TEST65_INLINE typename C::Byte shifted(C& cpu, Rotated<typename C::Byte, typename C::Bit> result) {
  cpu.carry = result.carry;
  return set_nz(cpu, result.value);
}

template <Core C>
TEST65_INLINE void test_bits(C& cpu, typename C::Byte operand, Mode mode) {
  const auto both = cpu.bit_and(cpu.a, operand);
  if (mode == Mode::imm) {
    set_z(cpu, both);
    return;
  }
  // The top bit of `both` is set only if the operand's is, so it cannot make N wrong.
  cpu.nz = cpu.join(both, operand);
  cpu.overflow = has(cpu, operand, 0x40);
}

template <Op op, Core C>
TEST65_INLINE void consume(C& cpu, typename C::Byte operand, Mode mode) {
  using enum Op;
  if constexpr (op == lda) cpu.a = set_nz(cpu, operand);
  if constexpr (op == ldx) cpu.x = set_nz(cpu, operand);
  if constexpr (op == ldy) cpu.y = set_nz(cpu, operand);
  if constexpr (op == and_) cpu.a = set_nz(cpu, cpu.bit_and(cpu.a, operand));
  if constexpr (op == ora) cpu.a = set_nz(cpu, cpu.bit_or(cpu.a, operand));
  if constexpr (op == eor) cpu.a = set_nz(cpu, cpu.bit_xor(cpu.a, operand));
  if constexpr (op == adc) add(cpu, operand);
  if constexpr (op == sbc) subtract(cpu, operand);
  if constexpr (op == cmp) compare(cpu, cpu.a, operand);
  if constexpr (op == cpx) compare(cpu, cpu.x, operand);
  if constexpr (op == cpy) compare(cpu, cpu.y, operand);
  if constexpr (op == bit) test_bits(cpu, operand, mode);
  if constexpr (op == lax) cpu.a = cpu.x = set_nz(cpu, operand);
  if constexpr (op == las) cpu.a = cpu.x = cpu.s = set_nz(cpu, cpu.bit_and(cpu.s, operand));
  if constexpr (op == sbx) cpu.x = compare(cpu, cpu.bit_and(cpu.a, cpu.x), operand);
  if constexpr (op == alr) cpu.a = shifted(cpu, cpu.rotate_right(cpu.bit_and(cpu.a, operand), cpu.bit(false)));
  if constexpr (op == arr) and_rotate(cpu, operand);
  if constexpr (op == anc) {
    consume<and_>(cpu, operand, mode);
    cpu.carry = negative(cpu);
  }
  if constexpr (op == ane || op == lxa) {
    const auto both = cpu.bit_and(cpu.bit_or(cpu.a, cpu.byte(unstable_bits)), operand);
    if constexpr (op == ane) cpu.a = set_nz(cpu, cpu.bit_and(both, cpu.x));
    if constexpr (op == lxa) cpu.a = cpu.x = set_nz(cpu, both);
  }
}

template <Op op, Core C>
TEST65_INLINE typename C::Byte modify(C& cpu, typename C::Byte operand, Instruction row);

/// The undocumented read-modify-write instructions are two documented ones, the second taking the first's result.
template <Op first, Op second, Core C>
TEST65_INLINE typename C::Byte combine(C& cpu, typename C::Byte operand, Instruction row) {
  const auto result = modify<first>(cpu, operand, row);
  consume<second>(cpu, result, row.mode);
  return result;
}

template <Op op, Core C>
TEST65_INLINE typename C::Byte modify(C& cpu, typename C::Byte operand, Instruction row) {
  using enum Op;
  if constexpr (op == asl) return shifted(cpu, cpu.rotate_left(operand, cpu.bit(false)));
  if constexpr (op == rol) return shifted(cpu, cpu.rotate_left(operand, cpu.carry));
  if constexpr (op == lsr) return shifted(cpu, cpu.rotate_right(operand, cpu.bit(false)));
  if constexpr (op == ror) return shifted(cpu, cpu.rotate_right(operand, cpu.carry));
  if constexpr (op == inc) return set_nz(cpu, cpu.add(operand, cpu.byte(1)));
  if constexpr (op == dec) return set_nz(cpu, cpu.sub(operand, cpu.byte(1)));
  if constexpr (op == rmb) return masked(cpu, operand, static_cast<std::uint8_t>(~(1U << row.bit)));
  if constexpr (op == smb) return cpu.bit_or(operand, cpu.byte(1U << row.bit));
  if constexpr (op == trb || op == tsb) set_z(cpu, cpu.bit_and(cpu.a, operand));
  if constexpr (op == trb) return cpu.bit_and(operand, cpu.bit_xor(cpu.a, cpu.byte(0xFF)));
  if constexpr (op == tsb) return cpu.bit_or(operand, cpu.a);
  if constexpr (op == slo) return combine<asl, ora>(cpu, operand, row);
  if constexpr (op == rla) return combine<rol, and_>(cpu, operand, row);
  if constexpr (op == sre) return combine<lsr, eor>(cpu, operand, row);
  if constexpr (op == rra) return combine<ror, adc>(cpu, operand, row);
  if constexpr (op == dcp) return combine<dec, cmp>(cpu, operand, row);
  if constexpr (op == isc) return combine<inc, sbc>(cpu, operand, row);
}

/// SHA, SHX, SHY and TAS drive the value and the next page number onto one bus. The AND of the two is stored and,
/// across a page, also becomes the page.
template <Core C>
TEST65_INLINE void store_with_page(C& cpu, typename C::Byte value, Mode mode) {
  const auto operand = indexed_operand(cpu, mode);
  const auto page = cpu.high(operand.base);
  const auto stored = cpu.bit_and(value, cpu.add(page, cpu.byte(1)));
  const auto low = cpu.add_with_carry(cpu.low(operand.base), operand.index, cpu.bit(false));
  cpu.write(cpu.join(low.value, cpu.select(low.carry, stored, page)), stored, Purpose::data);
}

template <Op op, Core C>
TEST65_INLINE void store(C& cpu, Instruction row) {
  using enum Op;
  if constexpr (op == sta) cpu.write(operand_address(cpu, row), cpu.a, Purpose::data);
  if constexpr (op == stx) cpu.write(operand_address(cpu, row), cpu.x, Purpose::data);
  if constexpr (op == sty) cpu.write(operand_address(cpu, row), cpu.y, Purpose::data);
  if constexpr (op == stz) cpu.write(operand_address(cpu, row), cpu.byte(0), Purpose::data);
  if constexpr (op == sax) cpu.write(operand_address(cpu, row), cpu.bit_and(cpu.a, cpu.x), Purpose::data);
  if constexpr (op == shx) store_with_page(cpu, cpu.x, row.mode);
  if constexpr (op == shy) store_with_page(cpu, cpu.y, row.mode);
  if constexpr (op == tas) cpu.s = cpu.bit_and(cpu.a, cpu.x);
  if constexpr (op == sha || op == tas) store_with_page(cpu, cpu.bit_and(cpu.a, cpu.x), row.mode);
}

template <Op op, Core C>
TEST65_INLINE void implied(C& cpu) {
  using enum Op;
  if constexpr (op == clc || op == sec) cpu.carry = cpu.bit(op == sec);
  if constexpr (op == cld || op == sed) cpu.set_decimal(cpu.bit(op == sed));
  if constexpr (op == cli || op == sei) cpu.set_interrupt_disable(cpu.bit(op == sei));
  if constexpr (op == clv) cpu.overflow = cpu.bit(false);
  if constexpr (op == dex) cpu.x = set_nz(cpu, cpu.sub(cpu.x, cpu.byte(1)));
  if constexpr (op == dey) cpu.y = set_nz(cpu, cpu.sub(cpu.y, cpu.byte(1)));
  if constexpr (op == inx) cpu.x = set_nz(cpu, cpu.add(cpu.x, cpu.byte(1)));
  if constexpr (op == iny) cpu.y = set_nz(cpu, cpu.add(cpu.y, cpu.byte(1)));
  if constexpr (op == tax) cpu.x = set_nz(cpu, cpu.a);
  if constexpr (op == tay) cpu.y = set_nz(cpu, cpu.a);
  if constexpr (op == tsx) cpu.x = set_nz(cpu, cpu.s);
  if constexpr (op == txa) cpu.a = set_nz(cpu, cpu.x);
  if constexpr (op == tya) cpu.a = set_nz(cpu, cpu.y);
  if constexpr (op == txs) cpu.s = cpu.x;
  if constexpr (op == pha) push(cpu, cpu.a);
  if constexpr (op == phx) push(cpu, cpu.x);
  if constexpr (op == phy) push(cpu, cpu.y);
  if constexpr (op == php) push(cpu, status(cpu, true));
  if constexpr (op == pla) cpu.a = set_nz(cpu, pull(cpu));
  if constexpr (op == plx) cpu.x = set_nz(cpu, pull(cpu));
  if constexpr (op == ply) cpu.y = set_nz(cpu, pull(cpu));
  if constexpr (op == plp) set_status(cpu, pull(cpu));
}

template <Op op, Core C>
TEST65_INLINE typename C::Bit branch_condition(C& cpu, Instruction row) {
  using enum Op;
  if constexpr (op == bcs) return cpu.carry;
  if constexpr (op == bcc) return cpu.negate(cpu.carry);
  if constexpr (op == bvs) return cpu.overflow;
  if constexpr (op == bvc) return cpu.negate(cpu.overflow);
  if constexpr (op == bmi) return negative(cpu);
  if constexpr (op == bpl) return cpu.negate(negative(cpu));
  if constexpr (op == bne) return nonzero(cpu);
  if constexpr (op == beq) return cpu.negate(nonzero(cpu));
  if constexpr (op == bra) return cpu.bit(true);
  if constexpr (op == bbs) return has(cpu, read_operand(cpu, row), static_cast<std::uint8_t>(1U << row.bit));
  if constexpr (op == bbr) return cpu.negate(branch_condition<bbs>(cpu, row));
}

/// Where a branch leads, from the address of the next instruction.
constexpr std::uint16_t branch_target(std::size_t next, std::size_t offset) {
  return static_cast<std::uint16_t>(next + static_cast<std::size_t>(static_cast<std::int8_t>(offset)));
}

template <Core C>
TEST65_INLINE typename C::Word relative_address(C& cpu, unsigned length) {
  const auto offset = cpu.fetch(length - 1);
  if constexpr (std::integral<typename C::Byte>) {
    return branch_target(cpu.address_of(length), offset);
  } else {
    // A Core has no signed values: go back 128, then forward by 0 to 255.
    const auto forward = cpu.bit_xor(offset, cpu.byte(0x80));
    return cpu.index(cpu.address_of(length - 0x80), forward);
  }
}

template <Op op, Core C>
TEST65_INLINE void branch(C& cpu, Instruction row) {
  const auto taken = branch_condition<op>(cpu, row);
  const auto next = cpu.address_of(row.length());
  const auto target = relative_address(cpu, row.length());
  cpu.branch(taken, target, has(cpu, cpu.bit_xor(cpu.high(target), cpu.high(next)), 0xFF));
}

/// BRK, IRQ and NMI. The caller charges the cycles.
template <Core C>
TEST65_INLINE void enter_handler(C& cpu, std::uint16_t vector, typename C::Word resume_at, bool brk) {
  push_word(cpu, resume_at);
  push(cpu, status(cpu, brk));
  cpu.set_interrupt_disable(cpu.bit(true));
  if (cpu.is_cmos()) cpu.set_decimal(cpu.bit(false));
  cpu.jump(read_pointer(cpu, cpu.word(vector)));
}

template <Op op, Core C>
TEST65_INLINE void transfer(C& cpu, Instruction row) {
  using enum Op;
  if constexpr (op == jmp) cpu.jump(jump_target(cpu, row.mode));
  if constexpr (op == rts) cpu.jump(cpu.index(pull_word(cpu), cpu.byte(1)));
  if constexpr (op == brk) enter_handler(cpu, irq_vector, cpu.address_of(2), true);
  if constexpr (halts(op)) cpu.jump(cpu.address_of(0));
  if constexpr (op == jsr) {
    // The high byte is fetched last, which shows when the pushes overwrite it.
    const auto low = cpu.fetch(1);
    push_word(cpu, cpu.address_of(2));
    cpu.jump(cpu.join(low, cpu.fetch(2)));
  }
  if constexpr (op == rti) {
    set_status(cpu, pull(cpu));
    cpu.jump(pull_word(cpu));
  }
}

template <Op op, Core C>
TEST65_INLINE void execute(C& cpu, Instruction row) {
  if constexpr (op == Op::nop) {
    // An NMOS NOP with an operand really reads it; the 65C02's reads are dummies.
    if (row.mode != Mode::imp && !cpu.is_cmos()) read_operand(cpu, row);
  } else if constexpr (reads_operand(op)) {
    consume<op>(cpu, read_operand(cpu, row), row.mode);
  } else if constexpr (modifies_operand(op)) {
    if (row.mode == Mode::acc) {
      cpu.a = modify<op>(cpu, cpu.a, row);
    } else {
      const auto address = operand_address(cpu, row);
      cpu.write(address, modify<op>(cpu, cpu.read(address, Purpose::data), row), Purpose::modified);
    }
  } else if constexpr (writes_operand(op)) {
    store<op>(cpu, row);
  } else if constexpr (is_branch(op)) {
    branch<op>(cpu, row);
  } else if constexpr (transfers_control(op)) {
    transfer<op>(cpu, row);
  } else {
    implied<op>(cpu);
  }
}

template <Core C>
void execute(C& cpu, Instruction row) {
  static constexpr auto definitions = []<std::size_t... op>(std::index_sequence<op...>) {
    return std::array{&execute<static_cast<Op>(op), C>...};
  }
  (std::make_index_sequence<op_count>());
  definitions[static_cast<std::size_t>(row.op)](cpu, row);
}

}  // namespace test65::cpu
