#include "jit/metering.h"

#include <cstddef>

namespace test65::jit {

std::uint32_t Metering::count(Value amount) {
  constexpr std::uint32_t first_counter = offsetof(cpu::State, meter_counters) / sizeof(std::uint64_t);
  const std::uint32_t counter = meter_->add_counter();
  const Value as_byte = cpu_.select(amount, Builder::byte(1), Builder::byte(0));
  cpu_.emit({.code = Code::count, .number = first_counter + counter, .arguments = {Value(), as_byte}});
  return counter;
}

void Metering::count_from_here() {
  if (std::exchange(edges_, region_.edges.size()) != edges_) share = {{count(Builder::bit(true)), 1}};
}

void Metering::add(const Share& where, std::uint16_t pc, const InstructionTally& each, cpu::Meter::Site site) {
  for (const auto& [counter, times] : where) {
    cpu::Meter::Term term{counter, &meter_->tally_at(pc), {}, site};
    term.each.add(each, times);
    meter_->add_term(term);
  }
}

void Metering::add_crossing(std::uint16_t pc, Value bit) {
  if (!meter_->times_calls() || bit.is(0)) return;
  add(bit.is_constant() ? share : Share{{count(bit), 1}}, pc, {.cycles = 1, .crossing_cycles = 1});
}

void Metering::execute(const Node& node, const cpu::Instruction& row) {
  if (meter_ == nullptr) return cpu_.execute(node.pc, node.decimal, row);
  count_from_here();
  const std::int32_t cycles = cpu_.cycles;
  const Value s = cpu_.s;
  cpu_.execute(node.pc, node.decimal, row);
  cpu::Meter::Site site = 0;
  if (meter_->times_calls() && (cpu::opens_call(row.op) || cpu::closes_call(row.op))) {
    const auto target = static_cast<std::uint16_t>(cpu_.outcome.next.number());
    if (row.op == cpu::Op::jsr) site = meter_->site_of(meter_->place_of(node.pc), meter_->place_of(target));
    cpu_.emit({.code = Code::open_call,
               .number = static_cast<std::uint32_t>(cpu_.cycles),
               .arguments = {row.op == cpu::Op::jsr ? cpu_.s : s, Builder::word(site)}});
  }
  add(share, node.pc, meter_->tally_of(row, node.decimal, static_cast<std::uint64_t>(cpu_.cycles - cycles)), site);
  if (const auto& indexed = cpu_.outcome.may_cross; indexed && meter_->times_calls()) {
    add_crossing(node.pc, cpu_.add_with_carry(indexed->first, indexed->second, Builder::bit(false)).carry);
  }
}

void Metering::note_jump(const Node& branch, int times) {
  if (meter_ == nullptr) return;
  count_from_here();
  const Value crosses = cpu_.outcome.crosses_page;
  const std::uint64_t crossing = meter_->times_calls() && crosses.is(1) ? 1 : 0;
  InstructionTally each;
  each.add({0, 1, meter_->times_calls() ? 1 + crossing : 0, crossing}, static_cast<std::uint64_t>(times));
  add(share, branch.pc, each);
  if (!crosses.is_constant()) add_crossing(branch.pc, crosses);
}

std::pair<Metering::Share, Metering::Share> Metering::divide(Value bit) {
  if (meter_ == nullptr) return {};
  const std::uint32_t counter = count(bit);
  Share rest = share;
  rest.emplace_back(counter, UINT64_MAX);
  return {{{counter, 1}}, rest};
}

}  // namespace test65::jit
