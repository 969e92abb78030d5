#pragma once

// A Core is what an instruction's meaning is written against. Its Byte is a uint8_t in the interpreter and an IR value
// in the JIT, so a definition never uses a C++ `if` on a Byte, Word or Bit.

#include <concepts>
#include <cstdint>

/// The interpreter keeps its registers in the host's only if a whole instruction is inlined into it.
/// With sanitizers, so large a function takes gigabytes to compile.
#ifdef TEST65_SANITIZED
#define TEST65_INLINE inline
#else
#define TEST65_INLINE [[gnu::always_inline]] inline
#endif

namespace test65::cpu {

/// Why memory is accessed. The processor's dummy accesses are not modelled.
enum class Purpose : std::uint8_t {
  data,
  pointer,
  stack,
  fetch,
  /// The write of a read-modify-write. Only a mapper tells it from `data`.
  modified,
};

namespace flag {
constexpr std::uint8_t carry = 0x01;
constexpr std::uint8_t zero = 0x02;
constexpr std::uint8_t interrupt_disable = 0x04;
constexpr std::uint8_t decimal = 0x08;
constexpr std::uint8_t brk = 0x10;
constexpr std::uint8_t always_set = 0x20;
constexpr std::uint8_t overflow = 0x40;
constexpr std::uint8_t negative = 0x80;
}  // namespace flag

/// N and Z are kept as the result that set them, and worked out only when read: Z if its low byte is zero, N if the
/// top bit of either byte is set. The high byte lets both be true at once.
constexpr std::uint16_t nz_nonzero_bits = 0x00FF;
constexpr std::uint16_t nz_negative_bits = 0x8080;

template <typename Byte, typename Bit>
struct Sum {
  Byte value;
  /// As the 6502 has it: after a subtraction, set means no borrow.
  Bit carry;
  Bit overflow;
};

template <typename Byte, typename Bit>
struct Rotated {
  Byte value;
  Bit carry;
};

// clang-format off
template <typename C>
concept Core = requires(C cpu, typename C::Byte byte, typename C::Word word, typename C::Bit bit) {
  // Registers and flags.
  cpu.a = cpu.x = cpu.y = cpu.s = byte;
  cpu.carry = cpu.overflow = bit;
  cpu.nz = word;
  cpu.set_interrupt_disable(cpu.interrupt_disable());
  cpu.set_decimal(bit);
  // Known while translating, so these may be tested with `if`.
  { cpu.decimal() } -> std::same_as<bool>;
  { cpu.adds_in_decimal() } -> std::same_as<bool>;
  { cpu.is_cmos() } -> std::same_as<bool>;

  // Values.
  bit = cpu.bit(true);
  byte = cpu.byte(0);
  word = cpu.word(0);
  byte = cpu.bit_xor(cpu.bit_or(cpu.bit_and(cpu.sub(cpu.add(byte, byte), byte), byte), byte), byte);
  byte = cpu.add_with_carry(byte, byte, bit).value;
  byte = cpu.subtract_with_borrow(byte, byte, bit).value;
  byte = cpu.rotate_left(cpu.rotate_right(byte, bit).value, bit).value;
  byte = cpu.select(cpu.either(cpu.negate(cpu.any_set(word, 0x8080)), bit), byte, byte);
  word = cpu.index(cpu.join(cpu.low(word), cpu.high(word)), byte);
  word = cpu.widen(byte);

  // The instruction itself: its nth byte, and the address of its nth byte.
  byte = cpu.fetch(1);
  word = cpu.address_of(1);

  // Effects. Only BRK reads data after it has written, and it is never compiled.
  cpu.write(word, cpu.read(word, Purpose::data), Purpose::data);
  cpu.spend(1);
  cpu.spend_if_page_crossed(word, byte);
  cpu.jump(word);
  cpu.branch(bit, word, bit);  // whether, where to, and whether that is on another page
};
// clang-format on

}  // namespace test65::cpu
