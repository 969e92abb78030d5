#include "jit/x64/allocator.h"

#include <algorithm>

namespace test65::jit::x64 {
namespace {

/// These read the flags that their argument's operation left, not its value.
bool reads_flags_only(Code code) { return code == Code::carry_out || code == Code::overflow_out; }

bool overwrites_first_argument(Code code) { return code >= Code::add && code <= Code::rotate_right; }

}  // namespace

x86::Mem spill_slot(unsigned index) { return x86::dword_ptr(x86::rsp, static_cast<std::int32_t>(4 * index)); }

void load(x86::Assembler& assembler, Register target, const Location& source) {
  if (source.reg != no_register) {
    if (source.reg != target) assembler.mov(low32(target), low32(source.reg));
  } else if (source.constant) {
    assembler.mov(low32(target), *source.constant);
  } else if (source.condition) {
    assembler.set(*source.condition, low8(target));
  } else {
    assembler.mov(low32(target), spill_slot(source.spill.value()));
  }
}

Allocator::Allocator(x86::Assembler& assembler, const Region& region)
    : assembler_(assembler),
      region_(region),
      locations_(region.operations.size()),
      last_use_(region.operations.size()),
      wishes_(region.operations.size(), no_register) {
  for (std::size_t at = region.operations.size(); at-- > 0;) {
    const Operation& operation = region.operations[at];
    if (!operation.live || reads_flags_only(operation.code)) continue;
    for_each_use(region, operation,
                 [&](Value value) { last_use_[value.operation()] = std::max(last_use_[value.operation()], at); });
    const auto wish = [&](Value value, Register reg) {
      if (!value.is_constant() && wishes_[value.operation()] == no_register) wishes_[value.operation()] = reg;
    };
    if (overwrites_first_argument(operation.code)) wish(operation.arguments[0], wishes_[at]);
    if (operation.edge == no_edge) continue;
    const Edge& edge = region.edges[operation.edge];
    for (std::size_t slot = 0; slot < slot_count; ++slot) {
      if ((edge.needed >> slot & 1) != 0) wish(edge.slots[slot], slot_homes[slot]);
    }
  }
}

void Allocator::begin_block(const Block& block) {
  block_end_ = block.end;
  holders_.fill(std::nullopt);
  spills_.reset();
  in_flags_.clear();
  described_.reset();
}

void Allocator::begin_operation(std::size_t index) {
  current_ = index;
  in_use_now_.reset();
}

void Allocator::end_operation() {
  for_each_use(region_, region_.operations[current_], [&](Value value) {
    if (!outlives(value)) release(value.operation());
  });
  if (!result_is_used()) release(current_);
}

void Allocator::release(std::size_t value) {
  Location& location = locations_[value];
  if (location.reg != no_register && holders_[location.reg] == value) holders_[location.reg].reset();
  if (location.spill) spills_.reset(*location.spill);
  if (location.condition) std::erase(in_flags_, value);
  location = {};
}

Location Allocator::locate(Value value) const {
  return value.is_constant() ? Location{.constant = value.number()} : locations_[value.operation()];
}

void Allocator::assign(std::size_t value, Register reg) {
  locations_[value].reg = reg;
  holders_[reg] = value;
  in_use_now_.set(reg);
}

Register Allocator::take(Register wanted) {
  const auto is_available = [&](Register reg) { return is_free(reg) && !in_use_now_[reg]; };
  if (wanted != no_register && is_available(wanted)) return wanted;
  const auto* found = std::ranges::find_if(allocatable, is_available);
  return found != allocatable.end() ? *found : evict();
}

std::size_t Allocator::distance_to_next_use(std::size_t value) const {
  constexpr std::size_t look_ahead = 64;
  const std::size_t end = std::min(block_end_, current_ + look_ahead);
  for (std::size_t at = current_; at < end; ++at) {
    const Operation& operation = region_.operations[at];
    if (operation.live && std::ranges::count(operation.arguments, Value::result_of(value)) > 0) return at - current_;
  }
  return look_ahead;
}

Register Allocator::evict() {
  Register victim = no_register;
  std::size_t furthest = 0;
  for (const Register reg : allocatable) {
    if (in_use_now_[reg]) continue;
    const std::size_t distance = distance_to_next_use(holders_[reg].value());
    if (victim != no_register && distance <= furthest) continue;
    victim = reg;
    furthest = distance;
  }
  Location& location = locations_[holders_[victim].value()];
  if (!location.spill) {
    std::uint8_t slot = 0;
    while (spills_.test(slot)) ++slot;
    spills_.set(slot);
    location.spill = slot;
    assembler_.mov(spill_slot(slot), low32(victim));
  }
  location.reg = no_register;
  holders_[victim].reset();
  return victim;
}

Register Allocator::use(Value value) {
  Register reg = locate(value).reg;
  if (reg == no_register) {
    reg = take(value.is_constant() ? no_register : wishes_[value.operation()]);
    copy_to(reg, value);
  }
  in_use_now_.set(reg);
  return reg;
}

asmjit::Operand Allocator::use_byte(Value value) {
  if (value.is_constant()) return asmjit::Imm(static_cast<std::int8_t>(value.number()));
  return low8(use(value));
}

void Allocator::copy_to(Register reg, Value value) {
  const Location location = locate(value);
  load(assembler_, reg, location);
  if (!value.is_constant() && location.reg == no_register) assign(value.operation(), reg);
}

Register Allocator::define() {
  const Register wanted = wishes_[current_];
  Register reg = wanted != no_register && is_free(wanted) && !in_use_now_[wanted] ? wanted : no_register;
  for (const Value argument : region_.operations[current_].arguments) {
    const Register held = locate(argument).reg;
    if (held != no_register && !outlives(argument) && (reg == no_register || held == wanted)) reg = held;
  }
  if (reg == no_register) reg = take(no_register);
  assign(current_, reg);
  return reg;
}

Register Allocator::define_from(Value value) {
  const Register wanted = wishes_[current_];
  Register reg = locate(value).reg;
  const bool wish_is_free = wanted != no_register && is_free(wanted) && !in_use_now_[wanted];
  if (reg == no_register || outlives(value) || wish_is_free) {
    if (reg != no_register) in_use_now_.set(reg);
    reg = take(wanted);
    load(assembler_, reg, locate(value));
  }
  assign(current_, reg);
  return reg;
}

void Allocator::define_in(Register reg) { assign(current_, reg); }

void Allocator::define_as(x86::CondCode condition) {
  locations_[current_].condition = condition;
  in_flags_.push_back(current_);
}

bool Allocator::is_needed_by_edge(std::size_t value) const {
  const Operation& operation = region_.operations[current_];
  return operation.edge != no_edge &&
         std::ranges::count(region_.edges[operation.edge].slots, Value::result_of(value)) > 0;
}

bool Allocator::flags_are_needed() const {
  return std::ranges::any_of(in_flags_, [&](std::size_t value) {
    return last_use_[value] > current_ && locations_[value].reg == no_register && !locations_[value].spill;
  });
}

void Allocator::release_flags() {
  // Saving one bit may evict another from its register; that one is spilled, so nothing is lost.
  for (const std::size_t value : in_flags_) {
    Location& location = locations_[value];
    const bool is_needed = last_use_[value] > current_ || is_needed_by_edge(value);
    if (is_needed && location.reg == no_register && !location.spill) {
      const auto in_use = in_use_now_;
      copy_to(take(wishes_[value]), Value::result_of(value));
      in_use_now_ = in_use;
    }
    location.condition.reset();
  }
  in_flags_.clear();
  described_.reset();
}

}  // namespace test65::jit::x64
