#include "backend/sim/monitor.h"

#include <algorithm>
#include <utility>

namespace test65::backend {
namespace {

using cpu::Purpose;
using Kind = model::Violation;
namespace watch_for = machine::watch;

constexpr std::uint8_t bit_of(Kind kind) { return static_cast<std::uint8_t>(1U << static_cast<unsigned>(kind)); }
/// The rules never give a place for a contract, so its bit is free.
constexpr std::uint8_t is_listed_io = bit_of(Kind::outside_contract);
constexpr std::uint8_t is_rom = 1U << model::violation_count;

constexpr std::uint16_t stack_bottom = 0x100;

/// They take about as long as removing a contract's traps and setting them again.
constexpr unsigned max_needless_traps = 2000;

constexpr std::uint32_t place_key(std::uint16_t address, model::Bank bank) {
  return address | std::uint32_t{bank} << 16;
}

/// Uninitialized bytes are also watched for the write that ends that.
std::uint8_t accesses_checked(Kind kind, const model::Rules& rules) {
  const bool checks_fetches =
      kind == Kind::outside_segments || (kind == Kind::uninitialized && rules.checks_uninitialized_fetches);
  return watch_for::writes | (kind == Kind::read_only ? 0 : checks_fetches ? watch_for::all_reads : watch_for::reads);
}

void set_bits(std::vector<std::uint8_t>& bytes, std::span<const model::AddressRange> ranges, std::uint8_t bits) {
  for (const model::AddressRange& range : ranges) {
    bytes.resize(cpu::address_count);
    for (std::uint8_t& byte : std::span(bytes).subspan(range.begin, range.end - range.begin)) byte |= bits;
  }
}

}  // namespace

model::AddressRange io_range(const cpu::State& state) {
  if (state.variant == cpu::Variant::ricoh_2a03) return model::nes_ports;
  return state.banks[model::c64_io.begin >> cpu::window_shift] == cpu::device_bank ? model::c64_io
                                                                                   : model::AddressRange();
}

Monitor::Monitor(machine::Machine& machine) : machine_(machine) { machine.set_observer(this); }

void Monitor::set_rules(const model::Rules& rules) {
  const model::Rules* earlier = std::exchange(rules_, &rules);
  if (earlier != nullptr && *earlier == rules) return;
  marks_.clear();
  std::vector<std::uint8_t> watched;
  const auto add = [&](std::span<const model::AddressRange> ranges, std::uint8_t mark, std::uint8_t accesses) {
    set_bits(marks_, ranges, mark);
    set_bits(watched, ranges, accesses);
  };
  add(rules.read_only, is_rom, watch_for::writes);
  add(rules.listed_io, is_listed_io, watch_for::reads | watch_for::writes);
  for (std::size_t index = 0; index < model::violation_count; ++index) {
    const auto kind = static_cast<Kind>(index);
    add(rules.checked[index], bit_of(kind), accesses_checked(kind, rules));
  }
  if (!watched.empty()) machine_.watch_always(std::span(watched).first<cpu::address_count>());
  for (const std::uint16_t address : std::exchange(initialized_, {})) initialize(address);
}

void Monitor::forget_initialized(std::size_t count_to_keep) {
  for (; initialized_.size() > count_to_keep; initialized_.pop_back())
    marks_[initialized_.back()] |= bit_of(Kind::uninitialized);
}

void Monitor::reset(bool keeps_memory) {
  if (!keeps_memory) forget_initialized(0);
  test_has_contract_ = false;
  ports_.clear();
  machine_.state().pauses = rules_->forbids_undocumented ? cpu::pause_before::undocumented : 0;
}

/// One by one, so that each keeps the room for its lists.
void Monitor::restore_ports(const Snapshot& snapshot) {
  if (ports_.size() > snapshot.ports.size())
    std::erase_if(ports_, [&](const auto& port) { return !snapshot.ports.contains(port.first); });
  for (const auto& [key, port] : snapshot.ports) ports_[key] = port;
}

void Monitor::feed_reads(const model::FeedReads& feed, Bytes values) {
  const std::uint16_t address = machine_.home_of(feed.address);
  Port& port = ports_[address];
  port.feed = &feed;
  port.unread = std::move(values);
  std::ranges::reverse(port.unread);
  initialize(address);
  watch({.address = feed.address, .reads = true, .writes = true});
}

void Monitor::watch(const model::Watch& watch) {
  const std::uint16_t address = machine_.home_of(watch.address);
  Port& port = ports_[place_key(address, watch.bank)];
  port.history = std::max<std::size_t>(port.history, watch.history);
  port.opening = std::max<std::size_t>(port.opening, watch.opening);
  port.accesses.is_named = port.accesses.is_named || !watch.arrivals;
  if (watch.reads) machine_.watch(address, watch_for::all_reads);
  if (watch.writes) machine_.watch(address, watch_for::writes);
  if (watch.arrivals) machine_.add_pause(address);
}

void Monitor::watch_stack() {
  for (std::uint16_t address = stack_bottom; address < stack_bottom + cpu::page_size; ++address)
    machine_.watch(address, watch_for::writes);
  machine_.watch(stack_bottom, watch_for::reads);
  machine_.state().pauses |= cpu::pause_before::new_stack;
}

void Monitor::set_contract(const std::optional<std::vector<model::AddressRange>>& allowed_writes) {
  if (contract_ == allowed_writes) return;
  contract_ = allowed_writes;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> ranges;
  for (const model::AddressRange& range : allowed_writes.value_or(model::everything_but({}))) {
    ranges.emplace_back(range.begin, range.end);
    for (std::uint32_t address = range.begin; address < std::min<std::uint32_t>(range.end, machine_.mirrors_end());
         ++address) {
      const std::uint16_t home = machine_.home_of(static_cast<std::uint16_t>(address));
      if (!range.contains(home)) ranges.emplace_back(home, home + 1);
    }
  }
  machine_.watch_data_writes_outside(ranges);
}

void Monitor::count_arrival() {
  const cpu::State& state = machine_.state();
  const auto note = [&](Port* port) {
    if (port != nullptr && port->accesses.arrivals++ < port->opening)
      port->accesses.first_arrivals.push_back(state.registers());
  };
  const std::uint16_t address = machine_.home_of(state.pc);
  note(port_at(address));
  if (state.bank_at(address) != model::any_bank) note(port_at(place_key(address, state.bank_at(address))));
}

inline Monitor::Port* Monitor::port_at(std::uint32_t key) {
  if (ports_.empty()) return nullptr;
  const auto found = ports_.find(key);
  return found == ports_.end() ? nullptr : &found->second;
}

const Accesses& Monitor::accesses(std::uint16_t address, model::Bank bank) const {
  static const Accesses none;
  const auto found = ports_.find(place_key(machine_.home_of(address), bank));
  return found == ports_.end() ? none : found->second.accesses;
}

void Monitor::initialize(std::uint16_t address) {
  const bool is_ram = machine_.state().bank_at(address) != cpu::device_bank;
  if ((marks_at(address) & bit_of(Kind::uninitialized)) == 0 || !is_ram) return;
  marks_[address] ^= bit_of(Kind::uninitialized);
  initialized_.push_back(address);
  const bool is_watched_stack =
      address / cpu::page_size == 1 && (machine_.state().pauses & cpu::pause_before::new_stack) != 0;
  if (marks_[address] == 0 && port_at(address) == nullptr && !is_watched_stack) machine_.stop_watching(address);
}

bool Monitor::only_awaits_write(std::uint16_t address) const {
  return marks_at(address) == bit_of(Kind::uninitialized) && !ports_.contains(address);
}

void Monitor::poke_and_note(std::uint16_t address, std::uint8_t value) {
  address = machine_.home_of(address);
  initialize(address);
  if (Port* port = port_at(address)) port->last_stored = value;
  machine_.poke(address, value);
}

std::uint8_t Monitor::next_read_with_ports(std::uint16_t address) const {
  const auto port = ports_.find(machine_.home_of(address));
  return port == ports_.end() || port->second.unread.empty() ? machine_.peek(address) : port->second.unread.back();
}

std::uint8_t Monitor::final_byte(std::uint16_t address) const {
  const auto port = ports_.find(machine_.home_of(address));
  return port != ports_.end() && port->second.last_stored ? *port->second.last_stored : next_read(address);
}

/// At an address where that kind is looked for.
bool Monitor::breaks(Kind kind, const cpu::Access& access) const {
  const cpu::State& state = machine_.state();
  const cpu::BankId bank = state.bank_at(access.address);
  const bool is_fetch = access.purpose == Purpose::fetch;
  switch (kind) {
    case Kind::read_only: return access.is_write && bank != cpu::device_bank;
    case Kind::outside_segments: return true;
    case Kind::uninitialized:
      return !access.is_write && (!is_fetch || rules_->checks_uninitialized_fetches) && bank == cpu::ram_bank &&
             access.address >= state.first_plain_ram &&
             !(ports_.contains(access.address) && ports_.at(access.address).feed != nullptr);
    case Kind::unauthorized: return access.purpose == Purpose::data;
    case Kind::stack_wrap: return access.purpose == Purpose::stack;
    case Kind::unnamed_io:
      return !is_fetch && io_range(state).contains(access.address) && !accesses(access.address).is_named;
    case Kind::outside_contract:
      return call.has_contract && access.is_write && access.purpose == Purpose::data && !call.is_in_handler;
  }
  return false;
}

void Monitor::check(const cpu::Access& access) {
  std::uint8_t looked_for = marks_at(access.address);
  if ((looked_for & is_listed_io) != 0 && breaks(Kind::unnamed_io, access)) call.touched_listed_io = true;
  looked_for &= static_cast<std::uint8_t>(~(is_listed_io | is_rom));
  if ((machine_.state().traps[access.address] & cpu::trap::data_write) != 0)
    looked_for |= bit_of(Kind::outside_contract);
  for (std::size_t index = 0; looked_for >> index != 0 && !call.has_fault; ++index) {
    const auto kind = static_cast<Kind>(index);
    if ((looked_for & bit_of(kind)) == 0 || !breaks(kind, access)) continue;
    call.has_fault = rules_->is_fault[index];
    const auto is_same = [&](const Violation& known) { return known.kind == kind && known.address == access.address; };
    if (!call.has_fault && (call.violations.size() == max_violations || std::ranges::any_of(call.violations, is_same)))
      continue;
    call.violations.push_back(
        {kind, access.address, access.is_write, access.purpose == Purpose::fetch, call.has_fault});
  }
}

std::optional<std::uint8_t> Monitor::on_read(std::uint16_t address, Purpose purpose) {
  check({address, 0, purpose, false});
  if (purpose == Purpose::stack && address == stack_bottom) --call.stack_wraps;
  Port* port = port_at(address);
  if (port == nullptr) return std::nullopt;
  ++port->accesses.reads;
  if (port->unread.empty()) return std::nullopt;
  const std::uint8_t value = port->unread.back();
  if (port->unread.size() > 1 || !port->feed->last_repeats) port->unread.pop_back();
  if (port->feed->stays) machine_.poke(address, value);
  return value;
}

bool Monitor::on_write(std::uint16_t address, std::uint8_t value, Purpose purpose) {
  // Most writes to a board's registers.
  if (purpose == Purpose::data && marks_at(address) == 0 && !contract_ && port_at(address) == nullptr) return true;
  return note_write(address, value, purpose);
}

/// Kept out of `on_write`, whose quick way then saves no registers.
[[gnu::noinline]] bool Monitor::note_write(std::uint16_t address, std::uint8_t value, Purpose purpose) {
  if (contract_ && !call.has_contract && ++call.needless_traps > max_needless_traps) set_contract(std::nullopt);
  check({address, value, purpose, true});
  initialize(address);
  if (purpose == Purpose::stack) {
    note_stack(address - stack_bottom - 1);
    if (address == stack_bottom) ++call.stack_wraps;
  }
  const bool is_protected = (marks_at(address) & is_rom) != 0;
  if (Port* port = is_protected ? &ports_[address] : port_at(address)) {
    Accesses& seen = port->accesses;
    port->last_stored = value;
    if (seen.writes++ < port->opening) seen.first_writes.push_back(value);
    // Dropping the oldest in batches keeps each write cheap.
    const auto kept = static_cast<std::ptrdiff_t>(port->history);
    if (seen.last_writes.size() > 2 * port->history)
      seen.last_writes.erase(seen.last_writes.begin(), seen.last_writes.end() - kept);
    seen.last_writes.push_back(value);
  }
  return !is_protected;
}

}  // namespace test65::backend
