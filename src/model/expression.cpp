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

std::size_t Items::size() const {
  std::size_t total = 0;
  for (const Item& item : list) total += item.size();
  return total;
}

std::string_view spelling(Operator op) {
  static constexpr std::array<std::string_view, 6> spellings = {"==", "!=", "<", "<=", ">", ">="};
  return spellings[static_cast<std::size_t>(op) - static_cast<std::size_t>(Operator::equal)];
}

std::optional<std::int64_t> convert_digits(std::int64_t number, std::int64_t from, std::int64_t to) {
  if (number < 0 || number % from > 9) return std::nullopt;
  if (number < from) return number;
  const std::optional<std::int64_t> leading = convert_digits(number / from, from, to);
  if (!leading || *leading > (INT64_MAX - 9) / to) return std::nullopt;
  return *leading * to + number % from;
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
