#pragma once

// Adds what a Meter needs to a region: one count for each run of instructions that no edge leaves, and the times of
// calls and returns. Without a Meter it does nothing.

#include <vector>

#include "cpu/meter.h"
#include "jit/flow_graph.h"
#include "jit/translating_core.h"

namespace test65::jit {

class Metering {
 public:
  /// How often some code runs: the sum of these counters, each times 1 or -1.
  using Share = std::vector<std::pair<std::uint32_t, std::uint64_t>>;

  Metering(const Region& region, TranslatingCore& cpu, const cpu::State& state)
      : region_(region), cpu_(cpu), meter_(state.meter) {}

  void execute(const Node& node, const cpu::Instruction& row);

  /// For the branch that was last executed. Says that the code from here on has jumped or, if `times` is -1, that it
  /// has not, although the code before it was said to have.
  void note_jump(const Node& branch, int times = 1);

  /// For going both ways. Returns the shares of where the bit is set and of where it is not.
  std::pair<Share, Share> divide(Value bit);

  /// Of the code that is being translated.
  Share share;

 private:
  void count_from_here();
  std::uint32_t count(Value amount);
  void add(const Share& where, std::uint16_t pc, const InstructionTally& each, cpu::Meter::Site site = 0);
  void add_crossing(std::uint16_t pc, Value bit);

  const Region& region_;
  TranslatingCore& cpu_;
  cpu::Meter* meter_;
  /// How many edges the region had when `share` was counted.
  std::size_t edges_ = SIZE_MAX;
};

}  // namespace test65::jit
