#pragma once

// Compiles the hot code of one State, runs it, and retires it when what it assumed stops being true:
//
//   auto jit = Jit::create(state, heat, {});
//   jit->run(limit);
//
// The State's owner reports each trap that comes or goes, and each change to a byte that has a code trap.

#include <memory>
#include <span>
#include <unordered_map>
#include <utility>

#include "cpu/interpreter.h"
#include "jit/flow_graph.h"
#include "jit/history.h"
#include "jit/host.h"
#include "jit/line_set.h"
#include "jit/settings.h"
#include "jit/verifier.h"

namespace test65::jit {

class Jit {
 public:
  /// Null if this system cannot run generated code.
  static std::unique_ptr<Jit> create(cpu::State& state, cpu::Heat& heat, const Settings& settings);

  Jit(const Jit&) = delete;
  Jit& operator=(const Jit&) = delete;
  ~Jit();

  static bool is_near(const cpu::State& state, std::uint64_t limit) { return state.cycles + unchecked_cycles >= limit; }

  /// Hands over at code that is not hot, and when the limit is near.
  cpu::Pause run(std::uint64_t limit);

  /// Forgets all code and what it learnt from it, and runs the next instruction as a region of its own, if it can.
  void run_one();

  void traps_added(std::uint16_t address, std::uint8_t traps);
  void traps_removed() { may_have_stale_marks_ = true; }
  void data_write_traps_changed();
  void code_changed(std::uint16_t address);
  /// Not by the program, so the byte is not expected to change again.
  void code_replaced(std::uint16_t address);
  /// For a write to a byte that has a held trap. True if compiled code made it, and must not go on.
  bool held_byte_written(std::uint16_t address);

  /// Data is read through the windows, so only code in a bank cannot go on after a switch. Nor can the verifier.
  bool must_leave_on_bank_switch() const { return has_banked_code_ || verifier_ != nullptr; }

  /// The starts of the lines that compiled code may have written without a trap since the last call.
  std::span<const std::uint16_t> take_written_lines() {
    return std::exchange(has_run_, false) ? unchecked_writes_.starts() : std::span<const std::uint16_t>();
  }
  /// Keeps those few: compiles afresh, with a test for traps at each indexed store above the stack. They must just have
  /// been taken.
  void check_indexed_writes();

  bool has_code_in(std::size_t page) const { return history_.pages_with_code[page]; }

  const Statistics& statistics() const { return statistics_; }

 private:
  static constexpr std::size_t least_patience = 1000;

  struct Drafts {
    unsigned count = 0;
    /// Of the last.
    std::size_t instructions = 0;
  };

  struct Compiled {
    std::uint32_t key = 0;
    CodeOffset entry = no_code;
    std::size_t instructions = 0;
    bool is_draft = false;
    cpu::PageSet code_pages{};
    Assumptions assumptions{};
    /// Kept only for verifying.
    std::shared_ptr<const std::string> listing{};
  };

  Jit(cpu::State& state, cpu::Heat& heat, const Settings& settings, std::unique_ptr<Host> host);

  const Compiled* find(std::uint32_t key) const;
  const Compiled* compile(std::size_t max_instructions);
  void chain_to_other_banks(Region& region, std::uint32_t key) const;
  std::vector<Node> choose_flow(std::size_t max_instructions, bool& is_draft);
  bool install(Region& region, Compiled& compiled);
  void learn_from(Exit exit);
  void learn_far_pointers();
  void release_held_bytes();
  Exit enter(CodeOffset entry, std::uint64_t cycles);
  Exit enter_unlinked(const Compiled& region, std::uint64_t cycles);
  bool learn_traps();
  void forget_removed_traps();
  void meet_changed_opcode();
  void forget_code();
  void describe_code(std::span<const Node> nodes, Compiled& compiled);
  bool mark_written_code(const Compiled& compiled);

  template <typename Predicate>
  void retire_if(Predicate is_stale);
  void retire_code_at(std::uint16_t address);
  void retire_all();

  cpu::State& state_;
  cpu::Heat& heat_;
  Settings settings_;
  std::unique_ptr<Host> host_;
  CodeOffset* links_;
  History history_;
  std::unique_ptr<Verifier> verifier_;
  /// One key has a region for each set of banks that it was reached with.
  std::unordered_multimap<std::uint32_t, Compiled> regions_;
  /// A bit each for whether the regions track calls, are measured and count opcodes.
  unsigned duties_ = 0;
  bool has_banked_code_ = false;
  LineSet unchecked_writes_;
  /// How many more opcodes may be stepped for lack of room in the history, before starting afresh is cheaper.
  std::size_t patience_ = least_patience;
  /// When the drafts are retired, by `statistics_.cycles`.
  std::uint64_t drafts_end_ = cpu::no_cycle_limit;
  /// By address.
  std::unordered_map<std::uint16_t, Drafts> drafts_;
  std::vector<std::uint16_t> no_longer_held_;
  bool has_decimal_tables_ = false;
  bool is_running_ = false;
  bool may_have_stale_marks_ = false;
  /// What `statistics_.cycles` was when a read or write trap was last added.
  std::uint64_t traps_added_at_ = 0;
  /// How many cycles after that to ask next whether forgetting traps would pay.
  std::uint64_t next_trap_review_ = 0;
  bool has_run_ = false;
  Statistics statistics_;
};

/// The code stays in the cache, since it may be what is running. Regions for one place go together, being chained.
template <typename Predicate>
void Jit::retire_if(Predicate is_stale) {
  std::vector<std::uint32_t> keys;
  for (const auto& [key, region] : regions_) {
    if (is_stale(region)) keys.push_back(key);
  }
  for (const std::uint32_t key : keys) {
    statistics_.retired += regions_.erase(key);
    links_[key] = no_code;
  }
}

}  // namespace test65::jit
