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

}  // namespace

std::string_view spelling(Operator op) {
  static constexpr std::array<std::string_view, 13> spellings = {"+",  "-",  "*", "/",  "&", "|", "^",
                                                                 "==", "!=", "<", "<=", ">", ">="};
  return spellings[static_cast<std::size_t>(op)];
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
