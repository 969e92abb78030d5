#include "model/expression.h"

#include <algorithm>

namespace test65::model {
namespace {

using Kind = Expression::Kind;

std::optional<std::int64_t> constant_value(const Expression& expression) {
  const auto& [left, right, unused] = expression.operands;
  if (left == nullptr || left->kind != Kind::constant) return std::nullopt;
  if (expression.kind == Kind::low_byte) return low_byte_of(left->number);
  if (expression.kind == Kind::high_byte) return high_byte_of(left->number);
  // A comparison stays, so that a failure can show both sides.
  if (expression.kind != Kind::binary || is_comparison(expression.op) || right->kind != Kind::constant) {
    return std::nullopt;
  }
  return apply(expression.op, left->number, right->number);
}

/// Reads the digits of one base as those of the other.
std::optional<std::int64_t> convert_digits(std::int64_t number, std::int64_t from, std::int64_t to) {
  if (number < 0 || number % from > 9) return std::nullopt;
  if (number < from) return number;
  const std::optional<std::int64_t> leading = convert_digits(number / from, from, to);
  if (!leading || *leading > (INT64_MAX - 9) / to) return std::nullopt;
  return *leading * to + number % from;
}

}  // namespace

std::size_t Items::size() const {
  std::size_t total = 0;
  for (const Item& item : list) total += item.size();
  return total;
}

std::string_view spelling(Operator op) {
  static constexpr std::array<std::string_view, 6> spellings = {"==", "!=", "<", "<=", ">", ">="};
  return spellings[static_cast<std::size_t>(op) - static_cast<std::size_t>(Operator::equal)];
}

std::optional<std::int64_t> apply(Operator op, std::int64_t left, std::int64_t right) {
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

bool same_value(const Expression* one, const Expression* other) {
  if (one == nullptr || other == nullptr) return one == other;
  return one->kind == other->kind && one->op == other->op && one->name == other->name && one->number == other->number &&
         std::ranges::equal(one->operands, other->operands, same_value);
}

const Expression* ExpressionPool::add(const Expression& expression) {
  if (const std::optional<std::int64_t> number = constant_value(expression)) return constant(*number, expression.span);
  return &expressions_.emplace_back(expression);
}

}  // namespace test65::model
