#pragma once

// Values in a Plan. Names are already resolved, and every read of memory is explicit.

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>

#include "base/source.h"

namespace test65::model {

enum class Register : std::uint8_t { a, x, y, carry, zero, negative, overflow, decimal };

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
  };

  Kind kind = Kind::constant;
  Operator op = Operator::add;
  Register name = Register::a;
  std::int64_t number = 0;
  std::array<const Expression*, 3> operands{};
  Span span{};
};

/// Owns expressions, and works out at once those that are constant.
class ExpressionPool {
 public:
  const Expression* add(const Expression& expression);
  const Expression* constant(std::int64_t number, const Span& span) { return add({.number = number, .span = span}); }

 private:
  std::deque<Expression> expressions_;
};

constexpr std::int64_t low_byte_of(std::int64_t value) { return value & 0xFF; }
constexpr std::int64_t high_byte_of(std::int64_t value) { return value >> 8 & 0xFF; }

}  // namespace test65::model
