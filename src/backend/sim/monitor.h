#pragma once

// Stands between a program and the addresses that are not plain memory to it: ROM, forbidden areas, and those that a
// test feeds or watches. Other addresses cost nothing.

#include <unordered_map>

#include "backend/backend.h"
#include "machine/machine.h"

namespace test65::backend {

class Monitor final : private machine::Observer {
 public:
  struct Port {
    Accesses accesses;
    std::size_t history = 0;
    std::size_t opening = 0;
    const model::FeedReads* feed = nullptr;
    /// The values that reads have yet to take, the next one last.
    Bytes unread;
    std::optional<std::uint8_t> last_stored;
  };

  /// What is known about the current call.
  struct CallNotes {
    bool has_contract = false;
    /// Writes that were trapped for an earlier call's contract.
    unsigned needless_traps = 0;
    bool is_in_handler = false;
    /// The lowest that S has been, counting on below zero where it wraps.
    int lowest_stack = 0;
    int stack_wraps = 0;
    std::vector<Violation> violations{};
    bool has_fault = false;
    bool touched_listed_io = false;
  };

  struct Snapshot {
    std::unordered_map<std::uint32_t, Port> ports;
    std::size_t initialized;
  };

  explicit Monitor(machine::Machine& machine);
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;
  ~Monitor() = default;

  /// The rules must outlive their use.
  void set_rules(const model::Rules& rules);
  const model::Rules& rules() const { return *rules_; }

  /// Forgets what the last test asked for and, unless `keeps_memory`, what it gave values to. The machine's watches
  /// must be restored with it.
  void reset(bool keeps_memory);
  Snapshot snapshot() const { return {ports_, initialized_.size()}; }
  /// It leaves `call` as it is.
  void restore(const Snapshot& snapshot) {
    if (!ports_.empty()) restore_ports(snapshot);
    if (initialized_.size() > snapshot.initialized) forget_initialized(snapshot.initialized);
  }

  void feed_reads(const model::FeedReads& feed, Bytes values);
  void watch(const model::Watch& watch);
  void watch_stack();

  void begin_call(const std::optional<std::vector<model::AddressRange>>& allowed_writes) {
    call = {.has_contract = allowed_writes.has_value(), .lowest_stack = machine_.state().s};
    test_has_contract_ = test_has_contract_ || call.has_contract;
    // A sweep may take turns between calls with and without one.
    if (call.has_contract || (contract_ && !test_has_contract_)) set_contract(allowed_writes);
  }
  /// After a restore in the middle of a call. Setting a contract is slow, so a restore alone leaves it.
  void resume_call(const CallNotes& notes, const std::optional<std::vector<model::AddressRange>>& allowed_writes) {
    call = notes;
    set_contract(allowed_writes);
  }
  void note_arrival() {
    if (!ports_.empty()) count_arrival();
  }
  /// For an instruction that counts as run, and is not.
  void note_fetch() {
    const cpu::State& state = machine_.state();
    if ((state.traps[state.pc] & cpu::trap::read) != 0) on_read(machine_.home_of(state.pc), cpu::Purpose::fetch);
  }
  void note_stack(int stack) { call.lowest_stack = std::min(call.lowest_stack, stack - 0x100 * call.stack_wraps); }

  /// A statement's write, which no rule stops.
  void poke(std::uint16_t address, std::uint8_t value) {
    if (!marks_.empty() || !ports_.empty()) return poke_and_note(address, value);
    machine_.poke(address, value);
  }

  /// Whether all that is watched for at the address is a read before the first write.
  bool only_awaits_write(std::uint16_t address) const;

  const Accesses& accesses(std::uint16_t address, model::Bank bank = model::any_bank) const;
  std::uint8_t next_read(std::uint16_t address) const {
    return ports_.empty() ? machine_.peek(address) : next_read_with_ports(address);
  }
  std::uint8_t final_byte(std::uint16_t address) const;

  CallNotes call;

 private:
  std::optional<std::uint8_t> on_read(std::uint16_t address, cpu::Purpose purpose) override;
  bool on_write(std::uint16_t address, std::uint8_t value, cpu::Purpose purpose) override;

  std::uint8_t marks_at(std::uint16_t address) const { return marks_.empty() ? 0 : marks_[address]; }
  Port* port_at(std::uint32_t key);
  void restore_ports(const Snapshot& snapshot);
  void poke_and_note(std::uint16_t address, std::uint8_t value);
  std::uint8_t next_read_with_ports(std::uint16_t address) const;
  void count_arrival();
  bool note_write(std::uint16_t address, std::uint8_t value, cpu::Purpose purpose);
  bool breaks(model::Violation kind, const cpu::Access& access) const;
  void check(const cpu::Access& access);
  void initialize(std::uint16_t address);
  void forget_initialized(std::size_t count_to_keep);
  void set_contract(const std::optional<std::vector<model::AddressRange>>& allowed_writes);

  machine::Machine& machine_;
  const model::Rules* rules_ = nullptr;
  /// For each address, a bit for each Violation that the rules look for, one for listed I/O and one for ROM. Empty if
  /// there are no rules.
  std::vector<std::uint8_t> marks_;
  /// The addresses whose `uninitialized` bit has been cleared.
  std::vector<std::uint16_t> initialized_;
  std::unordered_map<std::uint32_t, Port> ports_;
  /// What the machine's watches of data writes are set for.
  std::optional<std::vector<model::AddressRange>> contract_;
  bool test_has_contract_ = false;
};

/// Where the machine's I/O is now.
model::AddressRange io_range(const cpu::State& state);

}  // namespace test65::backend
