#include "lanes/lane_core.h"

namespace test65::lanes {

Value LaneCore::any_of(Byte value, unsigned mask) {
  if (is_fixed(value) || mask == 0) return bit((number_of(value) & mask) != 0);
  return mask == set_bit ? value : graph_.make({.op = Op::any_of, .arguments = {value}, .number = mask});
}

Value LaneCore::any_set(const Word& word, unsigned mask) {
  const Bit in_low = any_of(word.low, mask & 0xFF);
  return either(in_low, any_of(word.high, mask >> 8));
}

cpu::Sum<Value, Value> LaneCore::add_with_carry(Byte left, Byte right, Bit carry_in) {
  const Byte sum = is(carry_in, false) ? add(left, right) : graph_.make(Op::sum, left, right, carry_in);
  const Bit carry_out = graph_.make(Op::carry_of, left, right, sum);
  const Bit signs_differ = bit_xor(left, right);
  return {sum, carry_out, graph_.make(Op::and_not, bit_xor(left, sum), signs_differ)};
}

cpu::Sum<Value, Value> LaneCore::subtract_with_borrow(Byte left, Byte right, Bit carry_in) {
  const bool is_plain = is(carry_in, true);
  const Byte rest = is_plain ? sub(left, right) : graph_.make(Op::difference, left, right, carry_in);
  const Bit carry_out =
      is_plain ? graph_.make(Op::at_least, left, right) : graph_.make(Op::no_borrow_of, left, right, rest);
  const Bit signs_differ = bit_xor(left, right);
  return {rest, carry_out, bit_and(bit_xor(left, rest), signs_differ)};
}

cpu::Rotated<Value, Value> LaneCore::rotate_left(Byte value, Bit carry_in) {
  return {graph_.make(Op::rotate_left, value, carry_in), value};
}

cpu::Rotated<Value, Value> LaneCore::rotate_right(Byte value, Bit carry_in) {
  const Operation& source = graph_[carry_in];
  const bool is_chained = source.op == Op::any_of && source.number == 1;
  const Byte rotated = is_chained ? graph_.make(Op::shift_pair, value, source.arguments[0])
                                  : graph_.make(Op::rotate_right, value, carry_in);
  return {rotated, any_of(value, 1)};
}

void LaneCore::spend_if(Bit condition) {
  if (is(condition, true)) spend(1);
  if (!is_fixed(condition)) path_.varying_cycles = recording_.numbers.add_if(path_.varying_cycles, 1, condition);
}

void LaneCore::spend_if_page_crossed(const Word& base, Byte offset) {
  if (base.low == byte(0) || offset == byte(0)) return;
  const bool base_varies = !is_fixed(base.low);
  const Byte room = sub(byte(0xFF), base_varies ? offset : base.low);
  spend_if(negate(graph_.make(Op::at_least, room, base_varies ? base.low : offset)));
}

}  // namespace test65::lanes
