#include "jit/translating_core.h"

#include <algorithm>

#include "cpu/instructions.h"
#include "jit/decimal_tables.h"

namespace test65::jit {

void TranslatingCore::take_slots_as_parameters() {
  SlotValues parameters;
  std::ranges::transform(slot_types, parameters.begin(), [&](Type type) { return parameter(type); });
  set_slots(parameters);
}

void TranslatingCore::execute(std::uint16_t pc, bool decimal, const cpu::Instruction& row) {
  pc_ = pc;
  decimal_ = decimal;
  outcome = {.next = address_of(row.length()), .decimal = bit(decimal)};
  carry = settled(carry);
  spend(row.cycles);
  if (adds_in_decimal() && (row.op == cpu::Op::adc || row.op == cpu::Op::sbc)) {
    calculate_in_decimal(row.op == cpu::Op::sbc, cpu::read_operand(*this, row));
    return;
  }
  cpu::execute(*this, row);
  if (row.op == cpu::Op::php) remember_pushed_flags();
  if (row.op == cpu::Op::plp) recall_pushed_flags();
}

void TranslatingCore::calculate_in_decimal(bool subtracts, Value operand) {
  const DecimalResult result = look_up_decimal(*this, subtracts, a, operand, carry);
  a = result.a;
  carry = result.carry;
  overflow = result.overflow;
  nz = result.nz;
  if (is_cmos()) cpu::settle_decimal_flags(*this);
}

void TranslatingCore::remember_pushed_flags() {
  pushed_flags_.push_back({last_written_, carry, overflow, nz, decimal_});
}

/// If PLP has pulled what a PHP pushed, the flags need not be taken from it.
void TranslatingCore::recall_pushed_flags() {
  const auto pushed = std::ranges::find(pushed_flags_, last_read_, &PushedFlags::status);
  if (pushed == pushed_flags_.end() || last_read_.is_constant()) return;
  carry = pushed->carry;
  overflow = pushed->overflow;
  nz = pushed->nz;
  set_decimal(bit(pushed->decimal));
}

Edge TranslatingCore::link(Value pc, bool decimal) const {
  Edge edge{.kind = Edge::Kind::link, .decimal = decimal, .cycles = cycles, .pc = pc, .slots = slots()};
  if (const Operation* sum = defined_by(pc, Code::index); sum != nullptr && sum->arguments[1].is_constant()) {
    edge.pc = sum->arguments[0];
    edge.pc_step = static_cast<std::uint8_t>(sum->arguments[1].number());
  }
  const Displaced stack = displaced(s);
  edge.slots[stack_slot] = stack.root;
  edge.stack_step = static_cast<std::uint8_t>(stack.addend);
  return edge;
}

Edge TranslatingCore::exit(Exit reason, std::uint16_t pc) const {
  Edge edge = link(word(pc), false);
  edge.kind = Edge::Kind::exit;
  edge.exit = reason;
  edge.is_unlikely = true;
  return edge;
}

}  // namespace test65::jit
