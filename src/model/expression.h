#pragma once

// Values in a Plan. Names are already resolved, and every read of memory is explicit.

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>

#include "base/source.h"

namespace test65::model {

enum class Register : std::uint8_t {
  a,
  x,
  y,
  stack_pointer,
  /// The flags as PHP would push them. It can only be read.
  status,
  carry,
  zero,
  negative,
  overflow,
  decimal,
  interrupt_disable,
  /// The processor has no such flag: it keeps what a statement gave it.
  brk,
};

constexpr bool is_flag(Register name) { return name >= Register::carry; }

enum class Operator : std::uint8_t {
  add,
  subtract,
  multiply,
  divide,
  bit_and,
  bit_or,
  bit_xor,
  // These give 1 or 0.
  equal,
  not_equal,
  less,
  less_or_equal,
  greater,
  greater_or_equal,
};

constexpr bool is_comparison(Operator op) { return op >= Operator::equal; }

std::string_view spelling(Operator op);

/// Signed 64-bit arithmetic that wraps. Absent for a division by zero.
std::optional<std::int64_t> apply(Operator op, std::int64_t left, std::int64_t right);

struct Expression {
  enum class Kind : std::uint8_t {
    constant,
    processor_register,
    cycles,
    binary,
    low_byte,
    high_byte,
    /// address
    memory_byte,
    memory_word,
    /// address, size, byte: 1 if every byte of the range is that one
    range_is_filled,
    /// address, address, size: 1 if the ranges are the same
    ranges_match,
    /// condition, condition: the second is evaluated only if it matters
    both,
    either,
    /// Whether the last call passed its limit.
    timed_out,
    /// address: the last byte stored there, even in ROM or a port, or else what a read would return
    final_byte,
    /// address, which a Watch must have named
    read_count,
    write_count,
    /// address: the byte of the `number`th write from the last, which is 0
    written_byte,
    /// How many instructions used register `name`. They need CountInstructions.
    register_reads,
    register_writes,
  };

  Kind kind = Kind::constant;
  Operator op = Operator::add;
  Register name = Register::a;
  std::int64_t number = 0;
  std::array<const Expression*, 3> operands{};
  Span span{};
};

/// Whether they are written alike, wherever that is.
bool same_value(const Expression* one, const Expression* other);

/// Owns expressions, and works out at once those that are constant.
class ExpressionPool {
 public:
  const Expression* add(const Expression& expression);
  const Expression* constant(std::int64_t number, const Span& span) { return add({.number = number, .span = span}); }
  const Expression* binary(Operator op, const Expression* left, const Expression* right, const Span& span) {
    return add({.kind = Expression::Kind::binary, .op = op, .operands = {left, right}, .span = span});
  }

 private:
  std::deque<Expression> expressions_;
};

constexpr std::int64_t low_byte_of(std::int64_t value) { return value & 0xFF; }
constexpr std::int64_t high_byte_of(std::int64_t value) { return value >> 8 & 0xFF; }

}  // namespace test65::model
