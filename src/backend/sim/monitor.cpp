#include "backend/sim/monitor.h"

#include <algorithm>

namespace test65::backend {
namespace {

using Kind = model::Violation;
namespace watch_for = machine::watch;

constexpr std::uint8_t bit_of(Kind kind) { return static_cast<std::uint8_t>(1U << static_cast<unsigned>(kind)); }
constexpr std::uint8_t is_rom = 1U << model::violation_count;

/// In the order of model::Violation. An uninitialized byte is also watched for the write that ends that.
constexpr std::array<std::uint8_t, model::violation_count> accesses_checked = {
    watch_for::writes, watch_for::all_reads | watch_for::writes, watch_for::all_reads | watch_for::writes,
    watch_for::reads | watch_for::writes};

void set_bits(std::vector<std::uint8_t>& bytes, std::span<const model::AddressRange> ranges, std::uint8_t bits) {
  for (const model::AddressRange& range : ranges) {
    bytes.resize(cpu::address_count);
    for (std::uint8_t& byte : std::span(bytes).subspan(range.begin, range.end - range.begin)) byte |= bits;
  }
}

}  // namespace

Monitor::Monitor(machine::Machine& machine, const model::Rules& rules) : machine_(machine) {
  machine.set_observer(this);
  machine.state().pauses_at_undocumented = rules.forbids_undocumented;
  machine.state().pauses_when_stuck = rules.forbids_endless_jump;
  std::vector<std::uint8_t> watched;
  set_bits(rules_, rules.read_only, is_rom);
  set_bits(watched, rules.read_only, watch_for::writes);
  for (std::size_t kind = 0; kind < model::violation_count; ++kind) {
    set_bits(rules_, rules.checked[kind], bit_of(static_cast<Kind>(kind)));
    set_bits(watched, rules.checked[kind], accesses_checked[kind]);
  }
  if (!watched.empty()) machine.watch_always(std::span(watched).first<cpu::address_count>());
}

void Monitor::reset() {
  for (const std::uint16_t address : initialized_) rules_[address] |= bit_of(Kind::uninitialized);
  initialized_.clear();
  ports_.clear();
  violations_.clear();
}

void Monitor::feed_reads(const model::FeedReads& feed) {
  Port& port = ports_[feed.address];
  port.feed = feed.values;
  port.last_repeats = feed.last_repeats;
  initialize(feed.address);
  machine_.watch(feed.address, watch_for::all_reads | watch_for::writes);
}

void Monitor::watch(const model::Watch& watch) {
  Port& port = ports_[watch.address];
  port.history = std::max<std::size_t>(port.history, watch.history);
  if (watch.reads) machine_.watch(watch.address, watch_for::all_reads);
  if (watch.writes) machine_.watch(watch.address, watch_for::writes);
}

Monitor::Port* Monitor::port_at(std::uint16_t address) {
  const auto found = ports_.find(address);
  return found == ports_.end() ? nullptr : &found->second;
}

void Monitor::initialize(std::uint16_t address) {
  if ((rules_at(address) & bit_of(Kind::uninitialized)) == 0) return;
  rules_[address] ^= bit_of(Kind::uninitialized);
  initialized_.push_back(address);
  if (rules_[address] == 0 && port_at(address) == nullptr) machine_.stop_watching(address);
}

void Monitor::poke(std::uint16_t address, std::uint8_t value) {
  initialize(address);
  if (Port* port = port_at(address)) port->last_stored = value;
  machine_.poke(address, value);
}

std::uint8_t Monitor::next_read(std::uint16_t address) const {
  const auto port = ports_.find(address);
  return port == ports_.end() || port->second.feed.empty() ? machine_.peek(address) : port->second.feed.front();
}

std::uint8_t Monitor::final_byte(std::uint16_t address) const {
  const auto port = ports_.find(address);
  return port != ports_.end() && port->second.last_stored ? *port->second.last_stored : next_read(address);
}

void Monitor::check(std::uint8_t broken_rules, std::uint16_t address, cpu::Purpose purpose, bool is_write) {
  if (purpose != cpu::Purpose::data) broken_rules &= static_cast<std::uint8_t>(~bit_of(Kind::unauthorized));
  for (std::size_t index = 0; broken_rules != 0 && index < model::violation_count; ++index) {
    const auto kind = static_cast<Kind>(index);
    const auto is_same = [&](const Violation& known) { return known.kind == kind && known.address == address; };
    if ((broken_rules & bit_of(kind)) == 0 || violations_.size() == max_violations ||
        std::ranges::any_of(violations_, is_same))
      continue;
    violations_.push_back({kind, address, is_write, purpose == cpu::Purpose::fetch});
  }
}

void Monitor::on_read(std::uint16_t address, cpu::Purpose purpose) {
  check(rules_at(address) & static_cast<std::uint8_t>(~(is_rom | bit_of(Kind::read_only))), address, purpose, false);
  Port* port = port_at(address);
  if (port == nullptr) return;
  ++port->accesses.reads;
  if (port->feed.empty()) return;
  machine_.poke(address, port->feed.front());
  if (port->feed.size() > 1 || !port->last_repeats) port->feed = port->feed.subspan(1);
}

bool Monitor::on_write(std::uint16_t address, std::uint8_t value, cpu::Purpose purpose) {
  initialize(address);
  const std::uint8_t rules = rules_at(address);
  check(rules & static_cast<std::uint8_t>(~is_rom), address, purpose, true);
  if (Port* port = (rules & is_rom) != 0 ? &ports_[address] : port_at(address)) {
    port->last_stored = value;
    ++port->accesses.writes;
    std::deque<std::uint8_t>& written = port->accesses.written;
    if (port->history > 0) written.push_back(value);
    if (written.size() > port->history) written.pop_front();
  }
  return (rules & is_rom) == 0;
}

}  // namespace test65::backend
