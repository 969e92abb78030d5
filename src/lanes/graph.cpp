#include "lanes/graph.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace test65::lanes {

static_assert(std::endian::native == std::endian::little);

void put(std::uint8_t* lanes, std::size_t size, std::size_t lane, std::uint64_t number) {
  for (std::size_t at = 0; at < size; ++at) lanes[lane * size + at] = static_cast<std::uint8_t>(number >> 8 * at);
}

std::uint64_t get(const std::uint8_t* lanes, std::size_t size, std::size_t lane) {
  std::uint64_t number = 0;
  for (std::size_t at = 0; at < size; ++at) number |= std::uint64_t{lanes[lane * size + at]} << 8 * at;
  return number;
}

std::size_t Graph::Hash::operator()(const Operation& operation) const {
  std::uint64_t hash = operation.number * 67 + static_cast<std::uint64_t>(operation.op);
  for (const Value argument : operation.arguments) hash = hash * 0x9E3779B1 + static_cast<std::uint64_t>(argument);
  return hash;
}

Graph::Graph(InstructionSet set) : set_(set) {
  for (unsigned number = 0; number <= 0xFF; ++number) {
    std::memset(add({.number = number}, chunk_lanes), static_cast<int>(number), chunk_lanes);
  }
}

std::uint8_t* Graph::add(const Operation& operation, std::size_t lanes) {
  auto* samples = static_cast<std::uint8_t*>(memory_.allocate(lanes * operation.size, chunk_lanes));
  operations_.push_back(operation);
  samples_.push_back({samples, operation.op == Op::constant ? 0 : chunk_lanes * operation.size});
  return samples;
}

Value Graph::constant(std::uint64_t number, std::size_t size) {
  if (size == 1) return byte(static_cast<unsigned>(number));
  const Operation operation{.size = static_cast<std::uint8_t>(size),
                            .number = number << (64 - 8 * size) >> (64 - 8 * size)};
  const auto [known, is_new] = known_.try_emplace(operation, static_cast<Value>(operations_.size()));
  std::uint8_t* samples = is_new ? add(operation, chunk_lanes) : nullptr;
  for (std::size_t lane = 0; is_new && lane < chunk_lanes; ++lane) put(samples, size, lane, number);
  return known->second;
}

Value Graph::input(std::size_t variable, std::size_t size, std::span<const std::uint64_t, sample_count> samples) {
  std::uint8_t* lanes =
      add({.op = Op::input, .size = static_cast<std::uint8_t>(size), .number = variable}, sample_count);
  for (std::size_t lane = 0; lane < sample_count; ++lane) put(lanes, size, lane, samples[lane]);
  return static_cast<Value>(operations_.size() - 1);
}

Step Graph::step_for(const Operation& operation) const {
  Step step{.kernel = kernel_for(set_, operation.op, (*this)[operation.arguments[0]].size, operation.size),
            .number = operation.number,
            .table = operation.table};
  std::ranges::transform(operation.arguments, step.arguments.begin(),
                         [&](Value argument) { return samples_[static_cast<std::size_t>(argument)]; });
  return step;
}

std::optional<Value> Graph::simplified(const Operation& operation) {
  const auto [first, second, third] = operation.arguments;
  const Operation source = (*this)[first];
  const Value zero = constant(0, source.size);
  switch (operation.op) {
    case Op::add:
    case Op::bit_or:
    case Op::bit_xor:
      if (first == zero) return second;
      [[fallthrough]];
    case Op::subtract: return second == zero ? std::optional(first) : std::nullopt;
    case Op::multiply: return second == constant(1, source.size) ? std::optional(first) : std::nullopt;
    case Op::bit_and:
      if (second == constant(UINT64_MAX, source.size)) return first;
      return first == zero || second == zero ? std::optional(zero) : std::nullopt;
    case Op::add_if:
      if (second == zero || is(third, false)) return first;
      return is(third, true) ? std::optional(make(Op::add, first, second)) : std::nullopt;
    case Op::equal: return first == second ? std::optional(bit(true)) : std::nullopt;
    case Op::convert:
      if (operation.size == source.size) return first;
      if (source.op != Op::join || operation.size > source.size) return std::nullopt;
      return make({Op::convert,
                   operation.size,
                   {source.arguments[operation.number / (4U * source.size)]},
                   operation.number % (4U * source.size)});
    default: return std::nullopt;
  }
}

Value Graph::make(const Operation& operation) {
  if (const std::optional<Value> simple = simplified(operation)) return *simple;
  const auto is_constant = [&](Value argument) { return (*this)[argument].op == Op::constant; };
  if (operation.table == nullptr && std::ranges::all_of(operation.arguments, is_constant)) {
    alignas(chunk_lanes) std::array<std::uint8_t, 8 * chunk_lanes> result;
    Step step = step_for(operation);
    step.result = result.data();
    step.run(1);
    return constant(get(result.data(), operation.size, 0), operation.size);
  }
  const auto [known, is_new] = known_.try_emplace(operation, static_cast<Value>(operations_.size()));
  if (is_new) {
    Step step = step_for(operation);
    step.result = add(operation, sample_count);
    step.run(sample_count / chunk_lanes);
  }
  return known->second;
}

Value Graph::make(Op op, Value first, Value second, Value third) {
  const bool gives_bit = op == Op::equal || op == Op::at_least;
  return make({op, gives_bit ? std::uint8_t{1} : (*this)[first].size, {first, second, third}});
}

Value Graph::look_up(Value index, const std::uint8_t* table) {
  return make({.op = (*this)[index].size == 1 ? Op::look_up : Op::gather, .arguments = {index}, .table = table});
}

std::optional<Value> Graph::negation_of(Value bit) const {
  const Operation& operation = (*this)[bit];
  if (operation.op != Op::bit_xor || operation.arguments[1] != byte(set_bit)) return std::nullopt;
  return operation.arguments[0];
}

Value Graph::negate(Value bit) {
  const std::optional<Value> opposite = negation_of(bit);
  return opposite ? *opposite : make(Op::bit_xor, bit, byte(set_bit));
}

Value Graph::both(Value one, Value other) {
  if (is_fixed(one)) std::swap(one, other);
  if (is_fixed(other) || one == other) return is(other, false) ? bit(false) : one;
  const std::optional<Value> opposite = negation_of(other);
  return opposite ? make(Op::and_not, one, *opposite) : make(Op::bit_and, one, other);
}

Value Graph::either(Value one, Value other) {
  if (is_fixed(one)) std::swap(one, other);
  if (is_fixed(other) || one == other) return is(other, true) ? bit(true) : one;
  return make(Op::bit_or, one, other);
}

Value Graph::select(Value condition, Value yes, Value no) {
  if (is_fixed(condition) || yes == no) return is(condition, true) ? yes : no;
  const std::optional<Value> opposite = negation_of(condition);
  return opposite ? select(*opposite, no, yes) : make(Op::select, yes, no, condition);
}

std::optional<std::pair<Value, Value>> Graph::reunite(Value one, Value other) {
  if (negation_of(one) == other || negation_of(other) == one) return std::pair(bit(true), one);
  const Operation first = (*this)[one];
  const Operation second = (*this)[other];
  if (first.arguments != second.arguments) return std::nullopt;
  const auto [whole, condition, unused] = first.arguments;
  if (first.op == Op::bit_and && second.op == Op::and_not) return std::pair(whole, condition);
  if (first.op == Op::and_not && second.op == Op::bit_and) return std::pair(whole, negate(condition));
  return std::nullopt;
}

std::uint64_t Graph::sample(Value value, std::size_t lane) const {
  const Operation& operation = (*this)[value];
  return operation.op == Op::constant ? operation.number
                                      : get(samples_[static_cast<std::size_t>(value)].lanes, operation.size, lane);
}

Samples Graph::samples_where(Value bit) const {
  if (is_fixed(bit)) return is(bit, true) ? ~Samples() : Samples();
  const std::uint8_t* lanes = samples_[static_cast<std::size_t>(bit)].lanes;
  Samples where;
  for (std::size_t chunk = sample_count; chunk > 0; chunk -= chunk_lanes) {
    std::uint64_t bits = 0;
    for (std::size_t lane = chunk; lane-- > chunk - chunk_lanes;) bits = bits << 1 | lanes[lane] >> 7;
    where = where << chunk_lanes | Samples(bits);
  }
  return where;
}

}  // namespace test65::lanes
