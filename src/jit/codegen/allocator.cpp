#include "jit/codegen/allocator.h"

#include <algorithm>

namespace test65::jit::codegen {

Allocator::Allocator(Mover& mover, const Convention& convention, const Region& region)
    : mover_(mover),
      convention_(convention),
      region_(region),
      liveness_(region),
      locations_(region.operations.size()),
      last_use_(region.operations.size()),
      wishes_(region.operations.size()),
      spills_(region.operations.size()),
      expected_(region.blocks.size()) {
  make_wishes();
  std::vector<Expected>& slots = expected_[0].emplace();
  for (std::uint16_t slot = 0; slot < slot_count; ++slot) {
    if (region.operations[slot].live) slots.push_back({slot, convention.slot_homes[slot]});
  }
}

void Allocator::begin_block(std::size_t block) {
  holders_.fill(nobody);
  in_flags_.clear();
  described_.reset();
  for (const Expected& expected : expected_[block].value()) {
    locations_[expected.value] = {expected.reg, expected.is_spilled};
    if (expected.reg != no_register) holders_[expected.reg] = expected.value;
  }
  for (std::size_t at = region_.blocks[block].begin; at < region_.blocks[block].end; ++at) {
    const Operation& operation = region_.operations[at];
    if (!operation.live) continue;
    const auto use = [&](std::size_t value) { last_use_[value] = static_cast<std::uint16_t>(at); };
    use(at);
    Liveness::for_each_operand(operation, use);
    if (operation.edge != no_edge) liveness_.for_each_needed(region_.edges[operation.edge], use);
  }
}

void Allocator::begin_operation(std::size_t index) {
  current_ = index;
  in_use_now_.reset();
}

void Allocator::end_operation() {
  const auto free_if_done = [&](std::size_t value) {
    const Register reg = locations_[value].reg;
    if (last_use_[value] <= current_ && reg != no_register && holders_[reg] == value) holders_[reg] = nobody;
  };
  const Operation& operation = region_.operations[current_];
  free_if_done(current_);
  Liveness::for_each_operand(operation, free_if_done);
  if (operation.edge != no_edge) liveness_.for_each_needed(region_.edges[operation.edge], free_if_done);
}

Place Allocator::place_of(Value value) const {
  if (value.is_constant()) return {Place::Kind::constant, value.number()};
  const Location& location = locations_[value.operation()];
  if (location.reg != no_register) return Place::in(location.reg);
  if (location.is_spilled) return {Place::Kind::spill, spills_[value.operation()]};
  if (location.field != 0) return {Place::Kind::field, location.field};
  return {Place::Kind::condition, location.condition.value()};
}

std::optional<Condition> Allocator::condition_of(Value bit) const {
  return bit.is_constant() ? std::nullopt : locations_[bit.operation()].condition;
}

Place Allocator::spill_of(std::size_t value) {
  if (spills_[value] == 0) spills_[value] = static_cast<std::uint16_t>(std::min(spills_taken_++, spill_count - 1));
  return {Place::Kind::spill, spills_[value]};
}

void Allocator::assign(std::size_t value, Register reg) {
  locations_[value].reg = reg;
  holders_[reg] = static_cast<std::uint16_t>(value);
  in_use_now_.set(reg);
}

Register Allocator::take(Register wanted) {
  const auto is_available = [&](Register reg) { return is_free(reg) && !in_use_now_[reg]; };
  if (wanted != no_register && is_available(wanted)) return wanted;
  const auto found = std::ranges::find_if(convention_.allocatable, is_available);
  return found != convention_.allocatable.end() ? *found : evict();
}

Register Allocator::evict() {
  Register victim = no_register;
  std::size_t furthest = 0;
  for (const Register reg : convention_.allocatable) {
    if (in_use_now_[reg]) continue;
    // One that is already on the stack costs only the load.
    const std::size_t distance = liveness_.distance_to_use(holders_[reg], current_)
                                 << (locations_[holders_[reg]].is_spilled ? 1 : 0);
    if (victim != no_register && distance <= furthest) continue;
    victim = reg;
    furthest = distance;
  }
  const std::size_t value = std::exchange(holders_[victim], nobody);
  Location& location = locations_[value];
  if (location.field == 0 && !std::exchange(location.is_spilled, true)) mover_.move(spill_of(value), Place::in(victim));
  location.reg = no_register;
  return victim;
}

Register Allocator::use(Value value) {
  const Place place = place_of(value);
  const bool is_there = place.kind == Place::Kind::reg;
  const Register reg = is_there              ? static_cast<Register>(place.number)
                       : value.is_constant() ? take(no_register)
                                             : take(wish_of(value.operation()));
  if (!is_there) mover_.move(Place::in(reg), place);
  if (!is_there && !value.is_constant()) assign(value.operation(), reg);
  in_use_now_.set(reg);
  return reg;
}

Register Allocator::borrow() {
  const Register reg = take(no_register);
  in_use_now_.set(reg);
  return reg;
}

Register Allocator::define() {
  const Register wanted = wish_of(current_);
  Register reg = wanted != no_register && is_free(wanted) && !in_use_now_[wanted] ? wanted : no_register;
  Liveness::for_each_operand(region_.operations[current_], [&](std::size_t argument) {
    const Register held = locations_[argument].reg;
    if (held != no_register && last_use_[argument] <= current_ && (reg == no_register || held == wanted)) reg = held;
  });
  if (reg == no_register) reg = take(no_register);
  assign(current_, reg);
  return reg;
}

Register Allocator::define_from(Value value) {
  const Register wanted = wish_of(current_);
  const Place place = place_of(value);
  Register reg = place.kind == Place::Kind::reg ? static_cast<Register>(place.number) : no_register;
  const bool wish_is_free = wanted != no_register && is_free(wanted) && !in_use_now_[wanted];
  if (reg == no_register || outlives(value) || wish_is_free) {
    if (reg != no_register) in_use_now_.set(reg);
    reg = take(wanted);
    mover_.move(Place::in(reg), place);
  }
  assign(current_, reg);
  return reg;
}

bool Allocator::define_in_field(std::uint32_t offset) {
  constexpr std::size_t look_ahead = 6;
  if (last_use_[current_] > current_ + look_ahead) return false;
  for (std::size_t at = current_; at <= last_use_[current_]; ++at) {
    if (has_effect(region_.operations[at].code)) return false;
  }
  locations_[current_].field = offset;
  return true;
}

void Allocator::note_condition(Value bit, Condition condition) {
  locations_[bit.operation()].condition = condition;
  in_flags_.push_back(bit.operation());
}

bool Allocator::is_only_in_flags(std::size_t value) const {
  return place_of(Value::result_of(value)).kind == Place::Kind::condition;
}

bool Allocator::flags_are_needed() const {
  return std::ranges::any_of(in_flags_,
                             [&](std::size_t value) { return last_use_[value] > current_ && is_only_in_flags(value); });
}

void Allocator::release_flags(std::initializer_list<Condition> kept) {
  const std::uint16_t edge = region_.operations[current_].edge;
  // Saving one bit may evict another from its register; that one is spilled, so nothing is lost.
  for (const std::size_t value : in_flags_) {
    if (std::ranges::count(kept, locations_[value].condition) > 0) continue;
    bool is_needed = last_use_[value] > current_;
    if (last_use_[value] == current_ && edge != no_edge) {
      liveness_.for_each_needed(region_.edges[edge],
                                [&](std::size_t other) { is_needed = is_needed || other == value; });
    }
    if (is_needed && is_only_in_flags(value)) {
      const auto in_use = in_use_now_;
      use(Value::result_of(value));
      in_use_now_ = in_use;
    }
    locations_[value].condition.reset();
  }
  std::erase_if(in_flags_, [&](std::size_t value) { return !locations_[value].condition; });
  described_.reset();
}

}  // namespace test65::jit::codegen
