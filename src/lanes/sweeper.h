#pragma once

// Runs the inputs of a sweep side by side in SIMD lanes.
//
// The block is recorded once, with every branch that some sample input takes, as a straight list of operations on
// lanes. That list is then run on 2,048 inputs at a time. An input that it does not cover, or that fails, is left
// over for the scalar engines; if those cost too much, some of them become samples for a new recording.

#include <functional>
#include <memory>

#include "jit/settings.h"
#include "lanes/program.h"

namespace test65::lanes {

/// What came of an input on a scalar engine.
struct Outcome {
  bool has_failed = false;
  /// Absent if it was dropped.
  std::optional<std::uint64_t> cycles{};
};

struct Settings {
  InstructionSet instruction_set = instruction_sets().back();
  /// Lanes are used whether or not that pays, and each input is also tried alone. A difference throws jit::Mismatch.
  bool verifies = false;
  /// Called when the Sweeper is destroyed.
  std::function<void(const jit::Statistics&)> on_finished{};
};

/// What the inputs that count are added to.
struct Totals {
  model::SweepTally& tally;
  /// May be null.
  model::CycleCounter* counter;
};

class Sweeper {
 public:
  using TryAlone = std::function<Outcome(std::uint64_t input)>;

  Sweeper(const model::Sweep& sweep, Start start, Settings settings);
  Sweeper(const Sweeper&) = delete;
  Sweeper& operator=(const Sweeper&) = delete;
  ~Sweeper();

  /// The first that fails. If there is none, those that were not dropped have been added to the totals.
  std::optional<std::uint64_t> try_inputs(std::uint64_t first, std::uint64_t count, Totals totals,
                                          const TryAlone& try_alone);

 private:
  static constexpr std::size_t new_samples = 8;

  bool passes_alone(std::uint64_t input, Totals totals, const TryAlone& try_alone);
  std::optional<std::uint64_t> try_batch(std::uint64_t first, std::size_t count, Totals totals,
                                         const TryAlone& try_alone);
  void verify(std::uint64_t first, std::size_t lane, const TryAlone& try_alone);
  void choose_samples();
  void record();

  const model::Sweep& sweep_;
  const Start start_;
  const Settings settings_;
  const std::uint64_t input_count_;
  std::array<std::uint64_t, sample_count> samples_{};
  CodeOrder order_;
  /// Null until it pays.
  std::unique_ptr<Program> program_;
  /// The inputs that have been tried alone since the last recording, and a few of them.
  std::uint64_t alone_count_ = 0;
  std::array<std::uint64_t, new_samples> alone_{};
  /// Estimates, in nanoseconds: what those have cost, and what they must to be worth another recording.
  double alone_time_ = 0;
  double patience_;
  jit::Statistics statistics_;
};

}  // namespace test65::lanes
