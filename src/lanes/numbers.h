#pragma once

// The suite language's 64-bit arithmetic, in lanes that are only as wide as the numbers can get.

#include "lanes/graph.h"
#include "model/expression.h"

namespace test65::lanes {

/// Its lanes have the least size that holds its range, with a sign only if that has negative numbers.
struct Number {
  Value value{};
  std::int64_t least = 0;
  std::int64_t most = 0;

  bool is_constant() const { return least == most; }
};

std::size_t size_for(std::int64_t least, std::int64_t most);

class Numbers {
 public:
  struct Result {
    Number number;
    /// The bit for the lanes whose operands the operator does not take.
    Value is_refused = bit(false);
  };

  explicit Numbers(Graph& graph) : graph_(graph) {}

  Number constant(std::int64_t number);
  /// `value` has at least the size that the range needs.
  Number narrowed(Value value, std::int64_t least, std::int64_t most);
  Number from_bit(Value bit);
  /// Little-endian and unsigned: 1, 2 or 4 of them.
  Number from_bytes(std::span<const Value> bytes);

  /// The bit for whether it is not zero.
  Value truth(const Number& number);
  Value is_outside(const Number& number, std::int64_t least, std::int64_t most);
  Value byte_of(const Number& number, std::size_t index);

  Result apply(model::Operator op, const Number& left, const Number& right);
  Number add(const Number& left, const Number& right);
  Number add_if(const Number& left, std::int64_t right, Value condition);
  Number select(Value condition, const Number& yes, const Number& no);
  /// `index` is below the size of the table, which is at most 65,536, in the lanes that matter.
  Number look_up(const Number& index, std::span<const std::int64_t> table);

 private:
  Value resized(const Number& number, std::size_t size);
  Number combine(Op op, const Number& left, const Number& right, std::int64_t least, std::int64_t most);
  Number arithmetic(Op op, const Number& left, const Number& right);
  Number bitwise(Op op, const Number& left, const Number& right);
  Value equal(const Number& left, const Number& right);
  Value at_least(const Number& left, const Number& right);
  Value compare(model::Operator op, const Number& left, const Number& right);
  Result divide(model::Operator op, const Number& left, const Number& right);
  Result divide_signed(model::Operator op, const Number& left, const Number& right);
  Result convert_bcd(model::Operator op, const Number& number);
  Number shift_right(const Number& number, unsigned count);
  Number absolute(const Number& number);
  std::optional<Number> apply_constant(model::Operator op, const Number& left, std::int64_t right);
  Result apply_slowly(model::Operator op, const Number& left, const Number& right);

  Graph& graph_;
};

}  // namespace test65::lanes
