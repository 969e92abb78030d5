#include "jit/checks.h"

#include <algorithm>
#include <cstddef>

#include "cpu/meter.h"

namespace test65::jit {

using cpu::Op;

bool Checks::leave_if(Value condition, Exit reason, std::uint16_t pc) {
  return condition.is(0) || cpu_.leave_if(condition, true, cpu_.exit(reason, pc));
}

/// One that does not change while compiled code runs.
Value Checks::field(std::size_t offset) {
  return cpu_.emit_pure({.code = Code::load, .type = Type::byte, .number = static_cast<std::uint32_t>(offset)});
}

Value Checks::stack_pointer(int step) { return cpu_.add(cpu_.s, Builder::byte(static_cast<unsigned>(step))); }

bool Checks::check_banks(std::uint16_t pc) {
  return std::ranges::all_of(assumptions_.banks, [&](const auto& expected) {
    const auto offset = static_cast<unsigned>(offsetof(cpu::State, banks) + expected.first * sizeof(cpu::BankId));
    const Value bank = cpu_.emit({.code = Code::load, .type = Type::word, .number = offset});
    return leave_if(cpu_.negate(cpu_.equals(bank, expected.second)), Exit::wrong_bank, pc);
  });
}

/// JSR writes twice and so cannot leave after a write. It is stepped if it would overwrite code.
bool Checks::check_pushes(std::uint16_t pc) {
  // So that the region is retired if the stack page comes to hold code.
  assumptions_.unchecked_writes.set(stack_page);
  if (!history_.pages_with_code[stack_page]) return true;
  const auto holds_code = [&](int step) {
    return cpu_.memory.holds_code(cpu_.join(stack_pointer(step), Builder::byte(stack_page)));
  };
  const Value first = holds_code(0);
  return leave_if(cpu_.either(first, holds_code(-1)), Exit::step, pc);
}

bool Checks::check_tracked(std::uint16_t pc, int step) {
  if (state_.tracked_stack == cpu::no_tracked_calls) return true;
  const Value s = stack_pointer(step);
  if (cpu_.memory.guesses.is_untracked(cpu_, cpu_.displaced(s))) return true;
  const Value lowest = field(offsetof(cpu::State, tracked_stack));
  return leave_if(cpu_.subtract_with_borrow(s, lowest, Builder::bit(true)).carry, Exit::step, pc);
}

void Checks::check_stack(std::uint16_t pc, int step) {
  if (history_.stack_wraps) return;
  leave_if(cpu_.memory.guesses.check_stack(cpu_, cpu_.displaced(stack_pointer(step))), Exit::stack_wraps, pc);
}

void Checks::check_pointer(std::uint16_t pc, const Pointer& pointer) {
  MemoryAccess& memory = cpu_.memory;
  if (!pointer.is_read_through || history_.has(pointer.high, mark::far | mark::read) ||
      !memory.near_pages.contains(state_.ram[pointer.high])) {
    return;
  }
  const Value high = memory.load(Address::fixed(pointer.high));
  if (high.is_constant() || memory.guesses.is_near(high)) return;
  assumptions_.near_pointers.push_back(pointer.high);
  leave_if(memory.guesses.check_near(cpu_, high, memory.near_pages), Exit::far_pointer, pc);
}

bool Checks::check_instruction(const Node& node, const cpu::Instruction& row) {
  const std::uint16_t pc = node.pc;
  const std::uint8_t kinds = cpu::pause_before::kinds_of(row);
  if (kinds != 0 && !leave_if(cpu_.any_set(field(offsetof(cpu::State, pauses)), kinds), Exit::step, pc)) return false;
  if (const auto pointer = pointer_of(node, state_, history_)) check_pointer(pc, *pointer);
  if (row.op == Op::jsr) {
    // The Meter needs to know where it leads.
    const auto changes = [&](unsigned offset) {
      return history_.is_volatile(state_, static_cast<std::uint16_t>(pc + offset));
    };
    if (state_.meter != nullptr && state_.meter->times_calls() && (changes(1) || changes(2))) {
      return leave_if(Builder::bit(true), Exit::step, pc);
    }
    check_stack(pc, -1);
    return check_pushes(pc) && check_tracked(pc, -2);
  }
  const bool returns = row.op == Op::rts || row.op == Op::rti;
  if (returns && !check_tracked(pc, 0)) return false;
  if (returns) check_stack(pc, 2);
  if (row.op >= Op::pha && row.op <= Op::phy) check_stack(pc, 0);
  return true;
}

}  // namespace test65::jit
