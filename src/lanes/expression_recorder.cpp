#include "lanes/expression_recorder.h"

#include <algorithm>
#include <utility>

#include "cpu/arithmetic.h"

namespace test65::lanes {

using model::Expression;
using model::Register;
using Kind = Expression::Kind;

Number ExpressionRecorder::give_up() {
  recording_.leave(path_);
  return numbers_.constant(0);
}

Word ExpressionRecorder::address(const Expression& expression, std::size_t size) {
  const Number number = value(expression);
  const auto last =
      static_cast<std::int64_t>(cpu::address_count) - static_cast<std::int64_t>(std::max<std::size_t>(size, 1));
  recording_.leave_if(path_, numbers_.is_outside(number, 0, last));
  return {numbers_.byte_of(number, 0), numbers_.byte_of(number, 1)};
}

std::uint32_t ExpressionRecorder::fixed(const Expression& expression, std::uint32_t most) {
  const Number number = value(expression);
  const bool fits = number.is_constant() && number.least >= 0 && number.least <= most;
  return static_cast<std::uint32_t>((fits ? number : give_up()).least);
}

std::vector<Value> ExpressionRecorder::encode(const Number& number, std::size_t size) {
  const std::int64_t limit = std::int64_t{1} << 8 * size;
  recording_.leave_if(path_, numbers_.is_outside(number, -limit / 2, limit - 1));
  std::vector<Value> encoded(size);
  for (std::size_t index = 0; index < size; ++index) encoded[index] = numbers_.byte_of(number, index);
  return encoded;
}

std::vector<Value> ExpressionRecorder::bytes(const model::Items& items) {
  std::vector<Value> all;
  for (const model::Item& item : items.list) {
    if (item.bytes) std::ranges::transform(*item.bytes, std::back_inserter(all), byte);
    if (!item.bytes) all.push_back(encode(value(*item.value), 1)[0]);
  }
  return all;
}

std::vector<Value> ExpressionRecorder::load(Word address, std::size_t size) {
  std::vector<Value> found(size);
  for (Value& value : found) value = memory_.read(path_, std::exchange(address, memory_.index(address, byte(1))));
  return found;
}

Number ExpressionRecorder::register_value(Register name) {
  LaneCore cpu(recording_, memory_, path_);
  const auto from_byte = [&](Value value) { return numbers_.from_bytes({&value, 1}); };
  switch (name) {
    case Register::a: return from_byte(cpu.a);
    case Register::x: return from_byte(cpu.x);
    case Register::y: return from_byte(cpu.y);
    case Register::stack_pointer: return from_byte(cpu.s);
    case Register::status: return is_fixed(path_.processor.decimal) ? from_byte(cpu::status(cpu, true)) : give_up();
    case Register::carry: return numbers_.from_bit(cpu.carry);
    case Register::zero: return numbers_.from_bit(cpu.negate(cpu::nonzero(cpu)));
    case Register::negative: return numbers_.from_bit(cpu::negative(cpu));
    case Register::overflow: return numbers_.from_bit(cpu.overflow);
    case Register::decimal: return numbers_.from_bit(path_.processor.decimal);
    case Register::interrupt_disable: return numbers_.from_bit(cpu.interrupt_disable());
    default: return give_up();
  }
}

/// It is no fault in the other lanes, and has any value there.
Number ExpressionRecorder::only_where(Value condition, const Expression& expression) {
  if (is(condition, false)) return numbers_.constant(0);
  const Value mask = std::exchange(path_.mask, graph_.both(path_.mask, condition));
  const Number number = value(expression);
  path_.mask = mask;
  return number;
}

Number ExpressionRecorder::call(const Expression& expression) {
  std::vector<Number> arguments;
  for (const model::Item& item : expression.items->list) arguments.push_back(value(*item.value));
  parameters_.swap(arguments);
  const Number result = value(*expression.operands[0]);
  parameters_.swap(arguments);
  return result;
}

/// A table for the items that are constants, and a selection for each of the others.
Number ExpressionRecorder::pick(const Expression& expression) {
  if (expression.items->size() == 0 || expression.items->size() > cpu::address_count) return give_up();
  const Number index = value(*expression.operands[0]);
  recording_.leave_if(path_, numbers_.is_outside(index, 0, static_cast<std::int64_t>(expression.items->size()) - 1));
  std::vector<std::int64_t> table;
  std::vector<std::pair<Value, Number>> others;
  for (const model::Item& item : expression.items->list) {
    if (item.bytes) {
      table.insert(table.end(), item.bytes->begin(), item.bytes->end());
      continue;
    }
    const Number place = numbers_.constant(static_cast<std::int64_t>(table.size()));
    table.push_back(item.value->kind == Kind::constant ? item.value->number : 0);
    if (item.value->kind == Kind::constant) continue;
    const Value is_picked = numbers_.truth(numbers_.apply(model::Operator::equal, index, place).number);
    others.emplace_back(is_picked, only_where(is_picked, *item.value));
  }
  Number picked = numbers_.look_up(index, table);
  for (const auto& [is_picked, number] : others) picked = numbers_.select(is_picked, number, picked);
  return picked;
}

Number ExpressionRecorder::rows_match(const Expression& check) {
  const auto& [first, second, third] = check.operands;
  std::vector<Value> wanted;
  if (check.kind == Kind::memory_matches) {
    wanted = bytes(*check.items);
  } else if (check.kind == Kind::range_is_filled) {
    const std::size_t size = fixed(*second, cpu::address_count);
    wanted.resize(size, encode(value(*third), 1)[0]);
  } else {
    const std::size_t size = fixed(*third, cpu::address_count);
    wanted = load(address(*second, size), size);
  }
  const std::vector<Value> found = load(address(*first, wanted.size()), wanted.size());
  Value match = bit(true);
  for (std::size_t at = 0; at < found.size(); ++at)
    match = graph_.both(match, graph_.make(Op::equal, found[at], wanted[at]));
  return numbers_.from_bit(match);
}

Number ExpressionRecorder::value(const Expression& expression) {
  const auto& [first, second, third] = expression.operands;
  const auto index = static_cast<std::size_t>(expression.number);
  switch (expression.kind) {
    case Kind::constant: return numbers_.constant(expression.number);
    case Kind::processor_register: return register_value(expression.name);
    case Kind::cycles: return recording_.cycles_of(path_);
    case Kind::binary: {
      const Number left = value(*first);
      const Numbers::Result result = numbers_.apply(expression.op, left, value(*second));
      recording_.leave_if(path_, result.is_refused);
      return result.number;
    }
    case Kind::low_byte:
    case Kind::high_byte:
      return numbers_.narrowed(numbers_.byte_of(value(*first), expression.kind == Kind::high_byte ? 1 : 0), 0, 0xFF);
    case Kind::memory_byte: return numbers_.from_bytes(load(address(*first), 1));
    case Kind::memory_word: return numbers_.from_bytes(load(address(*first, 2), 2));
    case Kind::memory_double_word: return numbers_.from_bytes(load(address(*first, 4), 4));
    case Kind::variable: return path_.variables[index];
    case Kind::call: return call(expression);
    case Kind::parameter: return parameters_[index];
    case Kind::choice: {
      const Value condition = truth(*first);
      const Number yes = only_where(condition, *second);
      return numbers_.select(condition, yes, only_where(graph_.negate(condition), *third));
    }
    case Kind::pick: return pick(expression);
    case Kind::range_is_filled:
    case Kind::ranges_match:
    case Kind::memory_matches: return rows_match(expression);
    case Kind::both: {
      const Value left = truth(*first);
      return numbers_.from_bit(graph_.both(left, numbers_.truth(only_where(left, *second))));
    }
    case Kind::either: {
      const Value left = truth(*first);
      return numbers_.from_bit(graph_.either(left, numbers_.truth(only_where(graph_.negate(left), *second))));
    }
    case Kind::negation: return numbers_.from_bit(graph_.negate(truth(*first)));
    default: return give_up();
  }
}

}  // namespace test65::lanes
