#include "jit/translating_core.h"

#include <algorithm>

#include "cpu/instructions.h"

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
  cpu::execute(*this, row);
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
