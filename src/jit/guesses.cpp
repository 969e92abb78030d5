#include "jit/guesses.h"

#include <algorithm>

namespace test65::jit {
namespace {

constexpr std::size_t max_near_pages = 6;

Value at_least(Builder& builder, Value value, unsigned number) {
  return builder.emit({.code = Code::at_least, .type = Type::bit, .number = number, .arguments = {value}});
}

int signed_step(Displaced s) { return static_cast<int>(s.addend ^ 0x80) - 0x80; }

}  // namespace

bool Guesses::is_near(Value high) const { return std::ranges::count(near_pages_, high) > 0; }

Value Guesses::check_near(Builder& builder, Value high, NearPages near) {
  if (near_pages_.size() == max_near_pages) near_pages_.erase(near_pages_.begin());
  near_pages_.push_back(high);
  return at_least(builder, builder.sub(high, Builder::byte(near.first)), near.end - near.first);
}

Guesses::StackChecks& Guesses::checks_for(Value root) {
  if (stack_.root != root) stack_ = {root};
  return stack_;
}

Value Guesses::check_stack(Builder& builder, Displaced s) {
  if (s.root.is_constant() || stack_distance(builder, s)) return Builder::bit(false);
  StackChecks& checks = checks_for(s.root);
  if (signed_step(s) < 0) return builder.negate(checks.room_below = at_least(builder, s.root, 0));
  return checks.no_room_above = at_least(builder, s.root, cpu::page_size - 1);
}

std::optional<int> Guesses::stack_distance(Builder& builder, Displaced s) const {
  const int distance = signed_step(s);
  if (distance == 0) return 0;
  const Value check = distance < 0 ? stack_.room_below : stack_.no_room_above;
  if (stack_.root != s.root || check.is_constant()) return std::nullopt;
  std::uint32_t& bound = builder.operation_of(check).number;
  bound = distance < 0 ? std::max(bound, static_cast<std::uint32_t>(-distance))
                       : std::min(bound, static_cast<std::uint32_t>(0x100 - distance));
  return distance;
}

bool Guesses::is_untracked(Builder& builder, Displaced s) {
  const std::optional<int> distance = s.root.is_constant() ? std::nullopt : stack_distance(builder, s);
  if (!distance) return false;
  std::optional<int>& highest = checks_for(s.root).highest_untracked;
  if (highest >= distance) return true;
  highest = distance;
  return false;
}

void Guesses::intersect(const Guesses& other) {
  std::erase_if(near_pages_, [&](Value high) { return !other.is_near(high); });
  if (stack_.root != other.stack_.root) stack_ = {};
  if (stack_.room_below != other.stack_.room_below) stack_.room_below = {};
  if (stack_.no_room_above != other.stack_.no_room_above) stack_.no_room_above = {};
  stack_.highest_untracked = std::min(stack_.highest_untracked, other.stack_.highest_untracked);
}

}  // namespace test65::jit
