#pragma once

// Values in a Plan. Names are already resolved, and every read of memory is explicit.

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string_view>

#include "base/files.h"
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
  shift_left,
  shift_right,
  /// From 0 to right - 1.
  modulo,
  minimum,
  maximum,
  /// Of the low `right` bits.
  sign_extend,
  // These ignore their right side.
  absolute,
  to_bcd,
  from_bcd,
  // These give 1 or 0.
  equal,
  not_equal,
  less,
  less_or_equal,
  greater,
  greater_or_equal,
};

constexpr bool is_comparison(Operator op) { return op >= Operator::equal; }

/// Of a comparison.
std::string_view spelling(Operator op);

/// Reads the digits of one base as those of the other.
std::optional<std::int64_t> convert_digits(std::int64_t number, std::int64_t from, std::int64_t to);

/// Signed 64-bit arithmetic that wraps. Absent for operands that the operator does not take.
[[gnu::always_inline]] inline std::optional<std::int64_t> apply(Operator op, std::int64_t left, std::int64_t right) {
  const auto left_bits = static_cast<std::uint64_t>(left);
  const auto right_bits = static_cast<std::uint64_t>(right);
  switch (op) {
    case Operator::add: return static_cast<std::int64_t>(left_bits + right_bits);
    case Operator::subtract: return static_cast<std::int64_t>(left_bits - right_bits);
    case Operator::multiply: return static_cast<std::int64_t>(left_bits * right_bits);
    case Operator::divide:
      if (right == 0) return std::nullopt;
      // The least number over -1 would trap on the host.
      return right == -1 ? static_cast<std::int64_t>(0 - left_bits) : left / right;
    case Operator::bit_and: return left & right;
    case Operator::bit_or: return left | right;
    case Operator::bit_xor: return left ^ right;
    case Operator::shift_left:
      return right_bits < 64 ? std::optional(static_cast<std::int64_t>(left_bits << right)) : std::nullopt;
    case Operator::shift_right: return right_bits < 64 ? std::optional(left >> right) : std::nullopt;
    case Operator::modulo:
      return right > 0 ? std::optional(left % right + (left % right < 0 ? right : 0)) : std::nullopt;
    case Operator::minimum: return std::min(left, right);
    case Operator::maximum: return std::max(left, right);
    case Operator::sign_extend: return static_cast<std::int64_t>(left_bits << (64 - right)) >> (64 - right);
    case Operator::absolute: return static_cast<std::int64_t>(left < 0 ? 0 - left_bits : left_bits);
    case Operator::to_bcd: return convert_digits(left, 10, 16);
    case Operator::from_bcd: return convert_digits(left, 16, 10);
    case Operator::equal: return left == right;
    case Operator::not_equal: return left != right;
    case Operator::less: return left < right;
    case Operator::less_or_equal: return left <= right;
    case Operator::greater: return left > right;
    case Operator::greater_or_equal: return left >= right;
  }
  return std::nullopt;
}

struct Expression;

enum class Encoding : std::uint8_t { ascii, petscii, screen_code };

/// One value, or a run of bytes.
struct Item {
  const Expression* value = nullptr;
  std::shared_ptr<const Bytes> bytes{};

  std::size_t size() const { return bytes ? bytes->size() : 1; }
};

struct Items {
  std::vector<Item> list{};
  /// If some were written as text, how to show them all as text.
  std::optional<Encoding> encoding{};

  std::size_t size() const;
};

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
    memory_double_word,
    /// The value that a Let put in slot `number`.
    variable,
    /// body, which is evaluated with the items as its parameters
    call,
    /// The `number`th of those.
    parameter,
    /// condition, if so, if not
    choice,
    /// index into the items
    pick,
    /// How far below its start S went in the last call. It needs WatchStack.
    stack_depth,
    /// address, size, byte: 1 if every byte of the range is that one
    range_is_filled,
    /// address, address, size: 1 if the ranges are the same
    ranges_match,
    /// address: 1 if memory holds the items from there
    memory_matches,
    /// address, which a Watch must have named: 1 if the program's writes there were the items
    writes_match,
    /// address, which a Watch must have named: 1 if register `name` held the items when PC arrived there
    arrivals_match,
    /// condition, condition: the second is evaluated only if it matters
    both,
    either,
    /// condition
    negation,
    /// Whether the last call passed its limit.
    timed_out,
    /// address: the last byte stored there, even in ROM or a port, or else what a read would return
    final_byte,
    /// address, which a Watch must have named
    read_count,
    write_count,
    /// The same, in bank `number`, as also for `arrivals_match`.
    arrival_count,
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
  const Items* items = nullptr;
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
  const Items* keep(Items items) { return &item_lists_.emplace_back(std::move(items)); }

 private:
  std::deque<Expression> expressions_;
  std::deque<Items> item_lists_;
};

constexpr std::int64_t low_byte_of(std::int64_t value) { return value & 0xFF; }
constexpr std::int64_t high_byte_of(std::int64_t value) { return value >> 8 & 0xFF; }

}  // namespace test65::model
