#pragma once

// Flags, addition and subtraction. The decimal rules follow Bruce Clark's "Decimal Mode" tutorial on 6502.org, and
// hold for invalid BCD too.

#include "cpu/core.h"

namespace test65::cpu {

template <Core C>
TEST65_INLINE typename C::Byte set_nz(C& cpu, typename C::Byte result) {
  cpu.nz = cpu.widen(result);
  return result;
}

/// N from the top bit of one byte, Z from whether another is zero.
template <Core C>
TEST65_INLINE void set_nz_apart(C& cpu, typename C::Byte sign, typename C::Byte zero_if_zero) {
  cpu.nz = cpu.join(cpu.select(cpu.any_set(cpu.widen(zero_if_zero), 0xFF), cpu.byte(1), cpu.byte(0)), sign);
}

template <Core C>
TEST65_INLINE typename C::Bit negative(C& cpu) {
  return cpu.any_set(cpu.nz, nz_negative_bits);
}

template <Core C>
TEST65_INLINE typename C::Bit nonzero(C& cpu) {
  return cpu.any_set(cpu.nz, nz_nonzero_bits);
}

template <Core C>
TEST65_INLINE typename C::Bit has(C& cpu, typename C::Byte value, std::uint8_t mask) {
  return cpu.any_set(cpu.widen(value), mask);
}

/// `value` if the condition holds, else zero.
template <Core C>
TEST65_INLINE typename C::Byte only_if(C& cpu, typename C::Bit condition, std::uint8_t value) {
  return cpu.select(condition, cpu.byte(value), cpu.byte(0));
}

template <Core C>
TEST65_INLINE typename C::Byte masked(C& cpu, typename C::Byte value, std::uint8_t mask) {
  return cpu.bit_and(value, cpu.byte(mask));
}

template <Core C>
TEST65_INLINE typename C::Bit at_least(C& cpu, typename C::Byte value, std::uint8_t bound) {
  return cpu.subtract_with_borrow(value, cpu.byte(bound), cpu.bit(true)).carry;
}

/// Z from the value; N stays.
template <Core C>
TEST65_INLINE void set_z(C& cpu, typename C::Byte zero_if_zero) {
  set_nz_apart(cpu, only_if(cpu, negative(cpu), 0x80), zero_if_zero);
}

template <Core C>
TEST65_INLINE typename C::Byte status(C& cpu, bool brk) {
  auto p = cpu.byte(flag::always_set | (brk ? flag::brk : 0) | (cpu.decimal() ? flag::decimal : 0));
  p = cpu.bit_or(p, only_if(cpu, cpu.carry, flag::carry));
  p = cpu.bit_or(p, only_if(cpu, cpu.negate(nonzero(cpu)), flag::zero));
  p = cpu.bit_or(p, only_if(cpu, cpu.interrupt_disable(), flag::interrupt_disable));
  p = cpu.bit_or(p, only_if(cpu, cpu.overflow, flag::overflow));
  return cpu.bit_or(p, only_if(cpu, negative(cpu), flag::negative));
}

template <Core C>
TEST65_INLINE void set_status(C& cpu, typename C::Byte p) {
  cpu.carry = has(cpu, p, flag::carry);
  cpu.overflow = has(cpu, p, flag::overflow);
  cpu.nz = cpu.join(masked(cpu, cpu.bit_xor(p, cpu.byte(flag::zero)), flag::zero), p);
  cpu.set_interrupt_disable(has(cpu, p, flag::interrupt_disable));
  cpu.set_decimal(has(cpu, p, flag::decimal));
}

template <Core C>
TEST65_INLINE typename C::Byte compare(C& cpu, typename C::Byte left, typename C::Byte right) {
  const auto difference = cpu.subtract_with_borrow(left, right, cpu.bit(true));
  cpu.carry = difference.carry;
  return set_nz(cpu, difference.value);
}

/// The 65C02 takes a cycle to make N and Z agree with a decimal result.
template <Core C>
TEST65_INLINE void settle_decimal_flags(C& cpu) {
  set_nz(cpu, cpu.a);
  cpu.spend(1);
}

/// The low digit is corrected first. N and V then come from the high digit before its correction, and Z from the
/// binary sum.
template <Core C>
TEST65_INLINE void add_decimal(C& cpu, typename C::Byte operand) {
  const auto binary = cpu.add_with_carry(cpu.a, operand, cpu.carry).value;
  const auto low_sum = cpu.add_with_carry(masked(cpu, cpu.a, 0x0F), masked(cpu, operand, 0x0F), cpu.carry).value;
  const auto half_carry = at_least(cpu, low_sum, 10);
  const auto low = masked(cpu, cpu.add(low_sum, only_if(cpu, half_carry, 6)), 0x0F);
  // Ones in the low digit pass the half carry on to the high one.
  const auto sum = cpu.add_with_carry(cpu.bit_or(cpu.a, cpu.byte(0x0F)), masked(cpu, operand, 0xF0), half_carry);
  const auto high = masked(cpu, sum.value, 0xF0);
  cpu.overflow = sum.overflow;
  cpu.carry = cpu.either(sum.carry, at_least(cpu, high, 0xA0));
  cpu.a = cpu.bit_or(cpu.add(high, only_if(cpu, cpu.carry, 0x60)), low);
  if (cpu.is_cmos()) {
    settle_decimal_flags(cpu);
  } else {
    set_nz_apart(cpu, high, binary);
  }
}

template <Core C>
TEST65_INLINE void add(C& cpu, typename C::Byte operand) {
  if (cpu.adds_in_decimal()) [[unlikely]] {
    add_decimal(cpu, operand);
    return;
  }
  const auto sum = cpu.add_with_carry(cpu.a, operand, cpu.carry);
  cpu.carry = sum.carry;
  cpu.overflow = sum.overflow;
  cpu.a = set_nz(cpu, sum.value);
}

/// C and V are the binary ones in decimal mode too. Each digit that borrowed loses 6; on NMOS that correction cannot
/// borrow from the high digit, and on the 65C02 it can.
template <Core C>
TEST65_INLINE void subtract(C& cpu, typename C::Byte operand) {
  const auto difference = cpu.subtract_with_borrow(cpu.a, operand, cpu.carry);
  const auto digit_borrows = cpu.bit_xor(cpu.bit_xor(cpu.a, operand), difference.value);
  cpu.carry = difference.carry;
  cpu.overflow = difference.overflow;
  cpu.a = set_nz(cpu, difference.value);
  if (!cpu.adds_in_decimal()) [[likely]] {
    return;
  }
  const auto high = cpu.sub(cpu.a, only_if(cpu, cpu.negate(cpu.carry), 0x60));
  const auto both = cpu.sub(high, only_if(cpu, has(cpu, digit_borrows, 0x10), 6));
  if (cpu.is_cmos()) {
    cpu.a = both;
    settle_decimal_flags(cpu);
  } else {
    cpu.a = cpu.bit_or(masked(cpu, high, 0xF0), masked(cpu, both, 0x0F));
  }
}

/// ARR: AND, then ROR through the adder, which sets C and V and, in decimal mode, corrects each digit above 4.
template <Core C>
TEST65_INLINE void and_rotate(C& cpu, typename C::Byte operand) {
  const auto both = cpu.bit_and(cpu.a, operand);
  cpu.a = set_nz(cpu, cpu.rotate_right(both, cpu.carry).value);
  cpu.overflow = has(cpu, cpu.bit_xor(both, cpu.a), 0x40);
  if (!cpu.adds_in_decimal()) {
    cpu.carry = has(cpu, cpu.a, 0x40);
    return;
  }
  const auto low = cpu.add(cpu.a, only_if(cpu, at_least(cpu, masked(cpu, both, 0x0F), 5), 6));
  cpu.carry = at_least(cpu, both, 0x50);
  cpu.a = cpu.add(cpu.bit_or(masked(cpu, cpu.a, 0xF0), masked(cpu, low, 0x0F)), only_if(cpu, cpu.carry, 0x60));
}

}  // namespace test65::cpu
