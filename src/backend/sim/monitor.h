#pragma once

// Stands between a program and the addresses that are not plain memory to it: ROM, forbidden areas, and those that a
// test feeds or watches. Other addresses cost nothing.

#include <unordered_map>

#include "backend/backend.h"
#include "machine/machine.h"

namespace test65::backend {

class Monitor final : private machine::Observer {
 public:
  Monitor(machine::Machine& machine, const model::Rules& rules);
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;
  ~Monitor() = default;

  /// Forgets all but the rules. The machine's watches must be restored with it.
  void reset();

  void feed_reads(const model::FeedReads& feed);
  void watch(const model::Watch& watch);

  /// A statement's write, which no rule stops.
  void poke(std::uint16_t address, std::uint8_t value);

  const Accesses& accesses(std::uint16_t address) { return ports_[address].accesses; }
  std::uint8_t next_read(std::uint16_t address) const;
  std::uint8_t final_byte(std::uint16_t address) const;

  std::vector<Violation>& violations() { return violations_; }

 private:
  struct Port {
    Accesses accesses;
    std::size_t history = 0;
    /// The values that reads have yet to take.
    std::span<const std::uint8_t> feed;
    bool last_repeats = false;
    std::optional<std::uint8_t> last_stored;
  };

  void on_read(std::uint16_t address, cpu::Purpose purpose) override;
  bool on_write(std::uint16_t address, std::uint8_t value, cpu::Purpose purpose) override;

  std::uint8_t rules_at(std::uint16_t address) const { return rules_.empty() ? 0 : rules_[address]; }
  Port* port_at(std::uint16_t address);
  void check(std::uint8_t broken_rules, std::uint16_t address, cpu::Purpose purpose, bool is_write);
  void initialize(std::uint16_t address);

  machine::Machine& machine_;
  /// For each address, a bit for each Violation and one for ROM. Empty if there are no rules.
  std::vector<std::uint8_t> rules_;
  /// The addresses whose `uninitialized` bit this test has cleared.
  std::vector<std::uint16_t> initialized_;
  std::unordered_map<std::uint16_t, Port> ports_;
  std::vector<Violation> violations_;
};

}  // namespace test65::backend
