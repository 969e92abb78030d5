#include "lanes/numbers.h"

#include <algorithm>
#include <bit>

namespace test65::lanes {
namespace {

using model::Operator;

constexpr std::uint64_t max_table_size = 0x10000;

constexpr std::uint64_t bits_of(std::int64_t number) { return static_cast<std::uint64_t>(number); }

std::size_t common_size(const Number& one, const Number& other) {
  return size_for(std::min(one.least, other.least), std::max(one.most, other.most));
}

/// Absent if it overflows.
std::optional<std::int64_t> exactly(Op op, std::int64_t left, std::int64_t right) {
  std::int64_t result = 0;
  const bool overflows = op == Op::add        ? __builtin_add_overflow(left, right, &result)
                         : op == Op::subtract ? __builtin_sub_overflow(left, right, &result)
                                              : __builtin_mul_overflow(left, right, &result);
  return overflows ? std::nullopt : std::optional(result);
}

/// All ones, up to the highest bit in which some number of the range differs from its sign.
std::int64_t ones_for(const Number& number) {
  const std::uint64_t highest = bits_of(std::max({number.most, ~number.least, std::int64_t{0}}));
  return static_cast<std::int64_t>((std::uint64_t{1} << std::bit_width(highest)) - 1);
}

Value joined(Graph& graph, std::span<const Value> bytes) {
  if (bytes.size() == 1) return bytes[0];
  const Value low = joined(graph, bytes.first(bytes.size() / 2));
  const Value high = joined(graph, bytes.last(bytes.size() / 2));
  return graph.make({Op::join, static_cast<std::uint8_t>(bytes.size()), {low, high}});
}

}  // namespace

std::size_t size_for(std::int64_t least, std::int64_t most) {
  std::size_t size = 1;
  for (; size < 8; size *= 2) {
    const std::int64_t limit = std::int64_t{1} << (8 * size - (least < 0 ? 1 : 0));
    if (least >= -limit && most < limit) break;
  }
  return size;
}

Number Numbers::constant(std::int64_t number) {
  return {graph_.constant(bits_of(number), size_for(number, number)), number, number};
}

Number Numbers::narrowed(Value value, std::int64_t least, std::int64_t most) {
  if (least == most) return constant(least);
  value = graph_.make({Op::convert, static_cast<std::uint8_t>(size_for(least, most)), {value}});
  const Operation& operation = graph_[value];
  if (operation.op != Op::constant) return {value, least, most};
  const int unused_bits = least < 0 ? 64 - 8 * operation.size : 0;
  return constant(static_cast<std::int64_t>(operation.number << unused_bits) >> unused_bits);
}

Number Numbers::from_bit(Value bit) { return narrowed(graph_.select(bit, byte(1), byte(0)), 0, 1); }

Number Numbers::from_bytes(std::span<const Value> bytes) {
  return narrowed(joined(graph_, bytes), 0, (std::int64_t{1} << 8 * bytes.size()) - 1);
}

/// Cut short if need be.
Value Numbers::resized(const Number& number, std::size_t size) {
  const bool extends_sign = number.least < 0 && size > graph_[number.value].size;
  return graph_.make(
      {extends_sign ? Op::convert_signed : Op::convert, static_cast<std::uint8_t>(size), {number.value}});
}

Value Numbers::truth(const Number& number) {
  const Operation& source = graph_[number.value];
  const auto [yes, no, condition] = source.arguments;
  if (source.op == Op::select && yes == byte(1) && no == byte(0)) return condition;
  if (source.op == Op::select && yes == byte(0) && no == byte(1)) return graph_.negate(condition);
  return graph_.negate(equal(number, constant(0)));
}

Value Numbers::is_outside(const Number& number, std::int64_t least, std::int64_t most) {
  const Value is_high_enough = at_least(number, constant(least));
  return graph_.negate(graph_.both(is_high_enough, at_least(constant(most), number)));
}

Value Numbers::byte_of(const Number& number, std::size_t index) {
  const std::size_t size = graph_[number.value].size;
  if (index >= size && number.least >= 0) return byte(0);
  return graph_.make({Op::convert, 1, {resized(number, std::max(size, std::bit_ceil(index + 1)))}, 8 * index});
}

/// For an operation whose low bits depend only on the operands' low bits.
Number Numbers::combine(Op op, const Number& left, const Number& right, std::int64_t least, std::int64_t most) {
  const std::size_t size = size_for(least, most);
  const Value first = resized(left, size);
  return narrowed(graph_.make(op, first, resized(right, size)), least, most);
}

Number Numbers::arithmetic(Op op, const Number& left, const Number& right) {
  std::int64_t least = INT64_MAX;
  std::int64_t most = INT64_MIN;
  for (const std::int64_t one : {left.least, left.most}) {
    for (const std::int64_t other : {right.least, right.most}) {
      const std::optional<std::int64_t> corner = exactly(op, one, other);
      least = std::min(least, corner.value_or(INT64_MIN));
      most = std::max(most, corner.value_or(INT64_MAX));
    }
  }
  return combine(op, left, right, least, most);
}

Number Numbers::add(const Number& left, const Number& right) { return arithmetic(Op::add, left, right); }

Number Numbers::add_if(const Number& left, std::int64_t right, Value condition) {
  const std::int64_t least = left.least + std::min<std::int64_t>(right, 0);
  const std::int64_t most = left.most + std::max<std::int64_t>(right, 0);
  const std::size_t size = size_for(least, most);
  const Value sum = graph_.make(Op::add_if, resized(left, size), graph_.constant(bits_of(right), size), condition);
  return narrowed(sum, least, most);
}

Number Numbers::bitwise(Op op, const Number& left, const Number& right) {
  const std::int64_t ones = std::max(ones_for(left), ones_for(right));
  if (op == Op::bit_and && std::max(left.least, right.least) >= 0) {
    return combine(op, left, right, 0,
                   std::min(left.least >= 0 ? left.most : ones, right.least >= 0 ? right.most : ones));
  }
  return combine(op, left, right, std::min(left.least, right.least) < 0 ? ~ones : 0, ones);
}

Number Numbers::select(Value condition, const Number& yes, const Number& no) {
  if (is_fixed(condition)) return is(condition, true) ? yes : no;
  const std::size_t size = common_size(yes, no);
  const Value if_so = resized(yes, size);
  return narrowed(graph_.select(condition, if_so, resized(no, size)), std::min(yes.least, no.least),
                  std::max(yes.most, no.most));
}

Value Numbers::equal(const Number& left, const Number& right) {
  if (left.most < right.least || right.most < left.least) return bit(false);
  const Value first = resized(left, common_size(left, right));
  return graph_.make(Op::equal, first, resized(right, common_size(left, right)));
}

Value Numbers::at_least(const Number& left, const Number& right) {
  if (left.least >= right.most || left.most < right.least) return bit(left.least >= right.most);
  const std::size_t size = common_size(left, right);
  // With their signs flipped, signed numbers are in the order of unsigned ones.
  const Value sign =
      graph_.constant(std::min(left.least, right.least) < 0 ? std::uint64_t{1} << (8 * size - 1) : 0, size);
  const Value first = graph_.make(Op::bit_xor, resized(left, size), sign);
  return graph_.make(Op::at_least, first, graph_.make(Op::bit_xor, resized(right, size), sign));
}

Value Numbers::compare(Operator op, const Number& left, const Number& right) {
  switch (op) {
    case Operator::equal: return equal(left, right);
    case Operator::not_equal: return graph_.negate(equal(left, right));
    case Operator::less: return graph_.negate(at_least(left, right));
    case Operator::less_or_equal: return at_least(right, left);
    case Operator::greater: return graph_.negate(at_least(right, left));
    default: return at_least(left, right);
  }
}

Number Numbers::look_up(const Number& index, std::span<const std::int64_t> table) {
  const auto [least, most] = std::ranges::minmax(table);
  const std::size_t index_size = size_for(0, static_cast<std::int64_t>(table.size()) - 1);
  std::vector<Value> parts;
  for (std::size_t part = 0; part < size_for(least, most); ++part) {
    std::vector<std::uint8_t>& bytes = graph_.tables.emplace_back(std::size_t{1} << 8 * index_size);
    std::ranges::transform(table, bytes.begin(),
                           [&](std::int64_t number) { return static_cast<std::uint8_t>(number >> 8 * part); });
    parts.push_back(graph_.look_up(resized(index, index_size), bytes.data()));
  }
  return narrowed(joined(graph_, parts), least, most);
}

/// Of numbers that are not negative, and fit a double exactly.
Numbers::Result Numbers::divide(Operator op, const Number& left, const Number& right) {
  const std::size_t size = common_size(left, right);
  const Value dividend = resized(left, size);
  const Value divisor = resized(right, size);
  const Value quotient = graph_.make(Op::divide, dividend, divisor);
  const Value is_refused = equal(right, constant(0));
  if (op == Operator::divide)
    return {narrowed(quotient, 0, left.most / std::max<std::int64_t>(right.least, 1)), is_refused};
  const Value rest = graph_.make(Op::subtract, dividend, graph_.make(Op::multiply, quotient, divisor));
  return {narrowed(rest, 0, std::clamp<std::int64_t>(right.most - 1, 0, left.most)), is_refused};
}

/// A negative number is shifted as its complement, which is not.
Number Numbers::shift_right(const Number& number, unsigned count) {
  const std::uint8_t size = graph_[number.value].size;
  if (count >= 8U * size) return select(at_least(number, constant(0)), constant(0), constant(-1));
  const Value sign =
      graph_.select(at_least(number, constant(0)), graph_.constant(0, size), graph_.constant(UINT64_MAX, size));
  const Value shifted = graph_.make({Op::shift_right, size, {graph_.make(Op::bit_xor, number.value, sign)}, count});
  return narrowed(graph_.make(Op::bit_xor, shifted, sign), number.least >> count, number.most >> count);
}

Number Numbers::absolute(const Number& number) {
  const Number negated = arithmetic(Op::subtract, constant(0), number);
  const Number either = select(at_least(number, constant(0)), number, negated);
  // The least number is its own negation.
  return number.least == INT64_MIN ? either
                                   : narrowed(either.value, std::max<std::int64_t>(either.least, 0), either.most);
}

/// By their magnitudes, which must have at most 4 bytes.
Numbers::Result Numbers::divide_signed(Operator op, const Number& left, const Number& right) {
  const Number zero = constant(0);
  const Number dividend = absolute(left);
  const auto [magnitude, is_by_zero] = divide(op, dividend, absolute(right));
  const Value left_is_positive = at_least(left, zero);
  const Value right_is_positive = at_least(right, zero);
  if (op == Operator::divide) {
    const Number negated = arithmetic(Op::subtract, zero, magnitude);
    return {select(graph_.make(Op::bit_xor, left_is_positive, right_is_positive), negated, magnitude), is_by_zero};
  }
  const Number wrapped = arithmetic(Op::subtract, right, magnitude);
  return {select(graph_.either(left_is_positive, equal(magnitude, zero)), magnitude, wrapped),
          graph_.either(is_by_zero, graph_.negate(right_is_positive))};
}

/// Two digits at a time, for a number that is not negative and has at most 4 bytes.
Numbers::Result Numbers::convert_bcd(Operator op, const Number& number) {
  const auto [from, to] = op == Operator::to_bcd ? std::pair(100, 0x100) : std::pair(0x100, 100);
  if (number.most < from) return apply_slowly(op, number, constant(0));
  const Number high = from == 0x100 ? shift_right(number, 8) : divide(Operator::divide, number, constant(from)).number;
  const auto [leading, leading_is_refused] = convert_bcd(op, high);
  const auto [last, last_is_refused] = convert_bcd(op, apply(Operator::modulo, number, constant(from)).number);
  return {add(arithmetic(Op::multiply, leading, constant(to)), last),
          graph_.either(leading_is_refused, last_is_refused)};
}

std::optional<Number> Numbers::apply_constant(Operator op, const Number& left, std::int64_t right) {
  const bool is_power = right > 0 && std::has_single_bit(bits_of(right));
  if (op == Operator::modulo && is_power) return bitwise(Op::bit_and, left, constant(right - 1));
  if (right < 0 || right > 62) return std::nullopt;
  const std::int64_t power = std::int64_t{1} << right;
  if (op == Operator::shift_left) return arithmetic(Op::multiply, left, constant(power));
  if (op == Operator::shift_right) return shift_right(left, static_cast<unsigned>(right));
  if (op != Operator::sign_extend || right == 0) return std::nullopt;
  const Number sign = constant(power / 2);
  return arithmetic(Op::subtract, bitwise(Op::bit_xor, bitwise(Op::bit_and, left, constant(power - 1)), sign), sign);
}

/// By table where that is small enough, and otherwise one lane at a time.
Numbers::Result Numbers::apply_slowly(Operator op, const Number& left, const Number& right) {
  if (const std::uint64_t span = bits_of(left.most) - bits_of(left.least);
      right.is_constant() && span < max_table_size) {
    std::vector<std::int64_t> results;
    std::vector<std::int64_t> refusals;
    for (std::uint64_t offset = 0; offset <= span; ++offset) {
      const auto result = model::apply(op, left.least + static_cast<std::int64_t>(offset), right.least);
      results.push_back(result.value_or(0));
      refusals.push_back(result ? 0 : 1);
    }
    const Number index = combine(Op::subtract, left, constant(left.least), 0, static_cast<std::int64_t>(span));
    const Number result = look_up(index, results);
    return {result, truth(look_up(index, refusals))};
  }
  Operation slow{Op::apply, 8, {resized(left, 8), resized(right, 8)}, static_cast<std::uint64_t>(op)};
  const Number result = narrowed(graph_.make(slow), INT64_MIN, INT64_MAX);
  slow.op = Op::refuses;
  slow.size = 1;
  return {result, graph_.make(slow)};
}

Numbers::Result Numbers::apply(Operator op, const Number& left, const Number& right) {
  if (model::is_comparison(op)) return {from_bit(compare(op, left, right))};
  if (const auto result = right.is_constant() ? apply_constant(op, left, right.least) : std::nullopt) return {*result};
  const auto is_small = [](const Number& number) {
    return number.least >= -INT64_C(0xFFFFFFFF) && number.most <= 0xFFFFFFFF;
  };
  switch (op) {
    case Operator::add: return {add(left, right)};
    case Operator::subtract: return {arithmetic(Op::subtract, left, right)};
    case Operator::multiply: return {arithmetic(Op::multiply, left, right)};
    case Operator::bit_and: return {bitwise(Op::bit_and, left, right)};
    case Operator::bit_or: return {bitwise(Op::bit_or, left, right)};
    case Operator::bit_xor: return {bitwise(Op::bit_xor, left, right)};
    case Operator::minimum: return {select(at_least(left, right), right, left)};
    case Operator::maximum: return {select(at_least(left, right), left, right)};
    case Operator::absolute: return {absolute(left)};
    case Operator::divide:
    case Operator::modulo:
      if (!is_small(left) || !is_small(right)) return apply_slowly(op, left, right);
      return std::min(left.least, right.least) >= 0 ? divide(op, left, right) : divide_signed(op, left, right);
    case Operator::to_bcd:
    case Operator::from_bcd:
      return left.least >= 0 && is_small(left) ? convert_bcd(op, left) : apply_slowly(op, left, right);
    default: return apply_slowly(op, left, right);
  }
}

}  // namespace test65::lanes
