#pragma once

#include "cpu/core.h"

namespace test65::cpu {

/// A Core's operations on values, for plain numbers.
struct ScalarValues {
  using Bit = bool;
  using Byte = std::uint8_t;
  using Word = std::uint16_t;

  TEST65_INLINE static Bit bit(bool value) { return value; }
  TEST65_INLINE static Byte byte(unsigned value) { return static_cast<Byte>(value); }
  TEST65_INLINE static Word word(unsigned value) { return static_cast<Word>(value); }
  TEST65_INLINE static Byte add(Byte left, Byte right) { return byte(unsigned{left} + right); }
  TEST65_INLINE static Byte sub(Byte left, Byte right) { return byte(unsigned{left} - right); }
  TEST65_INLINE static Byte bit_and(Byte left, Byte right) { return left & right; }
  TEST65_INLINE static Byte bit_or(Byte left, Byte right) { return left | right; }
  TEST65_INLINE static Byte bit_xor(Byte left, Byte right) { return left ^ right; }
  TEST65_INLINE static Bit any_set(Word value, Word mask) { return (value & mask) != 0; }
  TEST65_INLINE static Bit negate(Bit value) { return !value; }
  TEST65_INLINE static Bit either(Bit one, Bit other) { return (unsigned{one} | unsigned{other}) != 0; }
  TEST65_INLINE static Byte select(Bit condition, Byte yes, Byte no) {
    // Without a branch, which the host could not predict.
    return byte(no ^ ((yes ^ no) & (0U - unsigned{condition})));
  }
  TEST65_INLINE static Word widen(Byte value) { return value; }
  TEST65_INLINE static Word join(Byte low, Byte high) { return word(low | unsigned{high} << 8); }
  TEST65_INLINE static Byte low(Word value) { return byte(value); }
  TEST65_INLINE static Byte high(Word value) { return byte(value >> 8U); }
  TEST65_INLINE static Word index(Word base, Byte offset) { return word(unsigned{base} + offset); }

  TEST65_INLINE static Sum<Byte, Bit> add_with_carry(Byte left, Byte right, Bit carry_in) {
    const unsigned sum = unsigned{left} + right + unsigned{carry_in};
    return {byte(sum), sum > 0xFF, ((left ^ sum) & (right ^ sum) & 0x80) != 0};
  }
  TEST65_INLINE static Sum<Byte, Bit> subtract_with_borrow(Byte left, Byte right, Bit carry_in) {
    return add_with_carry(left, right ^ 0xFF, carry_in);
  }
  TEST65_INLINE static Rotated<Byte, Bit> rotate_left(Byte value, Bit carry_in) {
    return {byte(2U * value + unsigned{carry_in}), value >= 0x80};
  }
  TEST65_INLINE static Rotated<Byte, Bit> rotate_right(Byte value, Bit carry_in) {
    return {byte(value >> 1U | unsigned{carry_in} << 7), (value & 1) != 0};
  }
};

}  // namespace test65::cpu
