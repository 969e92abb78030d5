#pragma once

// Operations on many lanes at once. A lane holds an unsigned number of 1, 2, 4 or 8 bytes. A bit is the top bit of a
// byte whose other bits mean nothing, so that a sign or a rotate's carry takes no operation.

#include <array>
#include <cstdint>
#include <vector>

namespace test65::lanes {

/// Lanes come in chunks of this many.
constexpr std::size_t chunk_lanes = 64;
constexpr std::uint8_t set_bit = 0x80;

/// Calls `act` with a zero of the type that lanes of that size have.
template <typename Act>
auto with_size(std::size_t size, Act act) {
  if (size == 1) return act(std::uint8_t());
  if (size == 2) return act(std::uint16_t());
  if (size == 4) return act(std::uint32_t());
  return act(std::uint64_t());
}

enum class Op : std::uint8_t {
  constant,
  input,

  // Of any size, the same for arguments and result.
  add,
  subtract,
  multiply,
  divide,  // of at most 4 bytes; by 1 in place of 0
  bit_and,
  bit_or,
  bit_xor,
  and_not,
  shift_right,  // by `number`
  select,       // yes, no, bit
  add_if,       // value, addend, bit

  // These give a bit.
  equal,
  at_least,

  // These change the size.
  convert,  // after a shift right by `number`
  convert_signed,
  join,  // low half, high half

  // Of bytes.
  any_of,        // whether value & `number` is not zero
  sum,           // left, right, carry
  difference,    // left, right, carry (set for no borrow)
  carry_of,      // left, right, their sum
  no_borrow_of,  // left, right, their difference
  rotate_left,   // value, carry
  rotate_right,  // value, carry
  shift_pair,    // value, and the byte whose low bit comes in at the top
  look_up,       // in a table of 256 bytes
  gather,        // by an index of 2 bytes, in a table of 65,536

  // Of 8 bytes, one lane at a time: model::Operator `number`, and the bit for whether it refuses them.
  apply,
  refuses,

  summarise,  // cycles, counted, left over: into a Summary
};

struct Summary {
  std::uint64_t counted = 0;
  std::uint64_t least = 0;
  std::uint64_t most = 0;
  std::uint64_t total = 0;
  bool has_left_over = false;
};

struct Step {
  struct Argument {
    const std::uint8_t* lanes = nullptr;
    /// In bytes, from one chunk to the next. Zero for a constant, which has only one.
    std::size_t stride = 0;
  };

  void run(std::size_t chunks) const { kernel(*this, chunks); }

  void (*kernel)(const Step&, std::size_t chunks) = nullptr;
  /// Apart from the arguments.
  void* result = nullptr;
  std::array<Argument, 3> arguments{};
  std::uint64_t number = 0;
  const std::uint8_t* table = nullptr;
};

/// `portable` is whatever the compiler makes of plain loops: SSE2 or NEON.
enum class InstructionSet : std::uint8_t { portable, avx2, avx512 };

/// Those that this processor has, with the best last.
std::vector<InstructionSet> instruction_sets();

/// `size` is that of the first argument. Byte operations ignore both sizes.
decltype(Step::kernel) kernel_for(InstructionSet set, Op op, std::size_t size, std::size_t result_size);

}  // namespace test65::lanes
