#include "cpu/meter.h"

#include <algorithm>
#include <new>
#include <utility>

namespace test65::cpu {
namespace {

constexpr std::size_t site_count = 0x10000;
/// More than one region can take.
constexpr std::size_t spare_counters = 0x800;

/// From calloc, so that only the pages that are used are ever touched.
std::uint64_t* allocate_zeros(std::size_t count) {
  void* numbers = std::calloc(count, sizeof(std::uint64_t));
  if (numbers == nullptr) throw std::bad_alloc();
  return static_cast<std::uint64_t*>(numbers);
}

}  // namespace

Meter::Meter(State& state, Detail detail)
    : state_(state), detail_(detail), call_cycles_(allocate_zeros(site_count), &std::free) {
  state.meter = this;
  state.call_cycles = call_cycles_.get();
}

InstructionTally& Meter::tally_at(std::uint16_t address) {
  auto& [bank, page] = recent_pages_[address / page_size];
  if (page == nullptr || bank != state_.bank_at(address)) {
    bank = state_.bank_at(address);
    page = &pages_[{static_cast<std::uint16_t>(address / page_size * page_size), bank}];
  }
  return (*page)[address % page_size];
}

Meter::Site Meter::site_of(CodePlace from, CodePlace to) {
  const std::uint64_t key =
      from.address | std::uint64_t{from.bank} << 16 | std::uint64_t{to.address} << 32 | std::uint64_t{to.bank} << 48;
  if (const auto known = sites_.find(key); known != sites_.end()) return known->second;
  if (calls_.size() == site_count) return 0;
  calls_.push_back({{from, to}, 0});
  return sites_[key] = static_cast<Site>(calls_.size() - 1);
}

InstructionTally Meter::tally_of(const Instruction& row, bool decimal, std::uint64_t cycles) const {
  const std::uint64_t extra = cycles - row.cycles;
  const std::uint64_t jumps = is_branch(row.op) && extra > 0 ? 1 : 0;
  if (detail_ == Detail::counts) return {1, jumps};
  const bool settles_flags = decimal && is_cmos(state_.variant) && (row.op == Op::adc || row.op == Op::sbc);
  return {1, jumps, cycles, extra - jumps - (settles_flags ? 1 : 0)};
}

void Meter::begin_instruction(std::uint16_t pc, std::uint8_t s, std::uint64_t now, std::uint8_t opcode) {
  end_instruction(pc, s, now);
  running_ = {place_of(pc), &tally_at(pc), &opcode_table(state_.variant)[opcode], state_.decimal, s, now};
}

void Meter::end_instruction(std::uint16_t pc, std::uint8_t s, std::uint64_t now) {
  if (!running_) return;
  const Running ended = *std::exchange(running_, std::nullopt);
  ended.tally->add(tally_of(*ended.row, ended.decimal, now - ended.since));
  if (!times_calls()) return;
  if (opens_call(ended.row->op)) open_call(s, site_of(ended.place, place_of(pc)), now);
  if (closes_call(ended.row->op)) close_call(ended.s, now);
}

void Meter::open_call(std::uint8_t s, Site site, std::uint64_t now) {
  call_cycles_.get()[std::exchange(state_.open_calls[s], site)] += now;
  call_cycles_.get()[site] -= now;
  ++calls_[site].second;
}

void Meter::close_all_calls() {
  Site any = 0;
  for (const Site site : state_.open_calls) any |= site;
  for (std::size_t s = 0; s < page_size && any != 0; ++s) close_call(static_cast<std::uint8_t>(s), state_.cycles);
}

std::uint32_t Meter::add_counter() {
  state_.meter_counters.at(counters_taken_) = 0;
  return counters_taken_++;
}

bool Meter::is_short_of_counters() const { return counters_taken_ > state_.meter_counters.size() - spare_counters; }

void Meter::add_up_counters() {
  for (const Term& term : terms_) {
    const std::uint64_t count = state_.meter_counters[term.counter];
    term.tally->add(term.each, count);
    calls_[term.site].second += count * term.each.runs;
  }
  std::fill_n(state_.meter_counters.begin(), counters_taken_, 0);
}

void Meter::take_back_counters() {
  add_up_counters();
  terms_.clear();
  counters_taken_ = 0;
}

Measurements Meter::take() {
  add_up_counters();
  close_all_calls();
  Measurements taken;
  for (auto& [start, page] : pages_) {
    for (std::size_t at = 0; at < page_size; ++at) {
      if (page[at] == InstructionTally()) continue;
      taken.instructions[{static_cast<std::uint16_t>(start.address + at), start.bank}] = std::exchange(page[at], {});
    }
  }
  for (std::size_t site = 1; site < calls_.size(); ++site) {
    auto& [places, count] = calls_[site];
    if (count > 0) taken.calls[places] = {std::exchange(count, 0), std::exchange(call_cycles_.get()[site], 0)};
  }
  return taken;
}

}  // namespace test65::cpu
