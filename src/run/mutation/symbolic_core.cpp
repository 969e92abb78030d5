#include "run/mutation/symbolic_core.h"

#include <utility>

#include "cpu/instructions.h"

namespace test65::run {

using Bit = SymbolicCore::Bit;
using Byte = SymbolicCore::Byte;
using Word = SymbolicCore::Word;

SymbolicCore::Effects SymbolicCore::run(const cpu::Encoded& instruction, std::vector<Byte>& read_values) {
  const cpu::Instruction& row = cpu::opcode_table(variant_)[instruction.bytes[0]];
  instruction_ = instruction;
  read_values_ = &read_values;
  spend(row.cycles);
  cpu::execute(*this, row);
  return std::exchange(effects_, {});
}

bool SymbolicCore::has_registers_of(SymbolicCore& other) {
  return a == other.a && x == other.x && y == other.y && s == other.s &&
         cpu::status(*this, false) == cpu::status(other, false);
}

Word SymbolicCore::join(Byte low, Byte high) {
  Word joined;
  std::ranges::copy(high, std::ranges::copy(low, joined.begin()).out);
  return joined;
}

Byte SymbolicCore::unknown() {
  return each_bit([&](std::size_t) { return formulas_->unknown(); });
}

Bit SymbolicCore::any_set(Word value, std::uint16_t mask) {
  Bit any = bit(false);
  for (std::size_t at = 0; at < value.size(); ++at) any = (mask >> at & 1) != 0 ? either(any, value[at]) : any;
  return any;
}

Byte SymbolicCore::bit_and(Byte left, Byte right) {
  return each_bit([&](std::size_t at) { return both(left[at], right[at]); });
}

Byte SymbolicCore::bit_or(Byte left, Byte right) {
  return each_bit([&](std::size_t at) { return either(left[at], right[at]); });
}

Byte SymbolicCore::bit_xor(Byte left, Byte right) {
  return each_bit([&](std::size_t at) { return differ(left[at], right[at]); });
}

Byte SymbolicCore::select(Bit condition, Byte yes, Byte no) {
  return each_bit([&](std::size_t at) { return either(both(condition, yes[at]), both(negate(condition), no[at])); });
}

cpu::Sum<Byte, Bit> SymbolicCore::add_with_carry(Byte left, Byte right, Bit carry_in) {
  cpu::Sum<Byte, Bit> sum{{}, carry_in, {}};
  for (std::size_t at = 0; at < left.size(); ++at) {
    const Bit half = differ(left[at], right[at]);
    carry_in = std::exchange(sum.carry, either(both(left[at], right[at]), both(half, sum.carry)));
    sum.value[at] = differ(half, carry_in);
  }
  sum.overflow = differ(carry_in, sum.carry);
  return sum;
}

Word SymbolicCore::index(Word base, Byte offset) {
  const auto sum = add_with_carry(low(base), offset, bit(false));
  return join(sum.value, add_with_carry(high(base), byte(0), sum.carry).value);
}

/// Any address may be a port, so nothing is known of what it holds.
Byte SymbolicCore::read(Word address, cpu::Purpose /*purpose*/) {
  const std::size_t number = effects_.accesses.size();
  while (read_values_->size() <= number) read_values_->push_back(unknown());
  effects_.accesses.push_back({address, (*read_values_)[number], false});
  return (*read_values_)[number];
}

}  // namespace test65::run
