#pragma once

// Compiles the hot code of one State, runs it, and retires it when what it assumed stops being true:
//
//   auto jit = Jit::create(state, heat, {});
//   jit->run(limit);
//
// The State's owner reports each new trap, and each change to a byte that has a code trap.

#include <memory>
#include <span>
#include <unordered_map>

#include "cpu/interpreter.h"
#include "jit/flow_graph.h"
#include "jit/history.h"
#include "jit/host.h"

namespace test65::jit {

struct Settings {
  std::size_t cache_size = std::size_t{16} << 20;
  /// At most `max_region_instructions`.
  std::size_t max_instructions = max_region_instructions;
};

struct Statistics {
  std::uint64_t compiled = 0;
  std::uint64_t retired = 0;
  std::uint64_t cycles = 0;
};

class Jit {
 public:
  /// Null if this system cannot run generated code.
  static std::unique_ptr<Jit> create(cpu::State& state, cpu::Heat& heat, const Settings& settings);

  static bool is_near(const cpu::State& state, std::uint64_t limit) { return state.cycles + unchecked_cycles >= limit; }

  /// Hands over at code that is not hot, and when the limit is near.
  cpu::Pause run(std::uint64_t limit);

  void traps_added(std::uint16_t address, std::uint8_t traps);
  void code_changed(std::uint16_t address);

  /// The pages that compiled code may have written without a trap since the last call.
  cpu::PageSet take_written_pages();

  const Statistics& statistics() const { return statistics_; }

 private:
  struct Compiled {
    std::uint32_t key = 0;
    CodeOffset entry = no_code;
    std::size_t instructions = 0;
    cpu::PageSet code_pages{};
    Assumptions assumptions{};
  };

  Jit(cpu::State& state, cpu::Heat& heat, const Settings& settings, std::unique_ptr<Host> host);

  const Compiled* find(std::uint32_t key) const;
  const Compiled* compile();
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
  /// One key has a region for each set of banks that it was reached with.
  std::unordered_multimap<std::uint32_t, Compiled> regions_;
  /// Whether the regions track calls, count addresses and count opcodes.
  std::array<bool, 3> duties_{};
  cpu::PageSet unchecked_writes_;
  bool has_run_ = false;
  Statistics statistics_;
};

}  // namespace test65::jit
