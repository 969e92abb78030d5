#pragma once

#include <cstddef>

#include "cpu/core.h"

namespace test65::cpu {

/// A Core's operations on values, for plain numbers. The types may be wider than the values, whose spare bits are zero.
template <typename BitType, typename ByteType, typename WordType>
struct ValuesHeldIn {
  using Bit = BitType;
  using Byte = ByteType;
  using Word = WordType;

  TEST65_INLINE static Bit bit(bool value) { return value; }
  TEST65_INLINE static Byte byte(std::size_t value) { return static_cast<std::uint8_t>(value); }
  TEST65_INLINE static Word word(std::size_t value) { return static_cast<std::uint16_t>(value); }
  TEST65_INLINE static Byte add(Byte left, Byte right) { return byte(std::size_t{left} + right); }
  TEST65_INLINE static Byte sub(Byte left, Byte right) { return byte(std::size_t{left} - right); }
  TEST65_INLINE static Byte bit_and(Byte left, Byte right) { return left & right; }
  TEST65_INLINE static Byte bit_or(Byte left, Byte right) { return left | right; }
  TEST65_INLINE static Byte bit_xor(Byte left, Byte right) { return left ^ right; }
  TEST65_INLINE static Bit any_set(Word value, Word mask) { return (value & mask) != 0; }
  TEST65_INLINE static Bit negate(Bit value) { return !value; }
  TEST65_INLINE static Bit either(Bit one, Bit other) { return static_cast<Bit>(std::size_t{one} | other); }
  TEST65_INLINE static Byte select(Bit condition, Byte yes, Byte no) {
    // Without a branch, which the host could not predict.
    return static_cast<Byte>(no ^ ((yes ^ no) & (0 - std::size_t{condition})));
  }
  TEST65_INLINE static Word widen(Byte value) { return value; }
  TEST65_INLINE static Word join(Byte low, Byte high) { return static_cast<Word>(low | std::size_t{high} << 8); }
  TEST65_INLINE static Byte low(Word value) { return byte(value); }
  TEST65_INLINE static Byte high(Word value) { return static_cast<Byte>(value >> 8U); }
  TEST65_INLINE static Word index(Word base, Byte offset) { return word(std::size_t{base} + offset); }

  TEST65_INLINE static Sum<Byte, Bit> add_with_carry(Byte left, Byte right, Bit carry_in) {
    const std::size_t sum = std::size_t{left} + right + carry_in;
    const Byte value = byte(sum);
    return {value, static_cast<Bit>(sum >> 8), top_bit(bit_and(bit_xor(left, value), bit_xor(right, value)))};
  }
  TEST65_INLINE static Sum<Byte, Bit> subtract_with_borrow(Byte left, Byte right, Bit carry_in) {
    return add_with_carry(left, right ^ 0xFF, carry_in);
  }
  TEST65_INLINE static Rotated<Byte, Bit> rotate_left(Byte value, Bit carry_in) {
    return {byte(2 * std::size_t{value} + carry_in), top_bit(value)};
  }
  TEST65_INLINE static Rotated<Byte, Bit> rotate_right(Byte value, Bit carry_in) {
    return {static_cast<Byte>(value >> 1U | std::size_t{carry_in} << 7), static_cast<Bit>(value & 1U)};
  }

 private:
  TEST65_INLINE static Bit top_bit(Byte value) { return static_cast<Bit>(value >> 7U); }
};

using ScalarValues = ValuesHeldIn<bool, std::uint8_t, std::uint16_t>;

/// As wide as the host's registers, so that the compiler need not extend a value each time that it is used.
using WideValues = ValuesHeldIn<std::size_t, std::size_t, std::size_t>;

TEST65_INLINE std::uint8_t narrow(WideValues::Byte value) { return static_cast<std::uint8_t>(value); }
TEST65_INLINE std::uint16_t narrow_word(WideValues::Word value) { return static_cast<std::uint16_t>(value); }

}  // namespace test65::cpu
