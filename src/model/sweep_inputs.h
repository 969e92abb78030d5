#pragma once

// The inputs of a sweep are numbered from 0 in the order that they count, so that any of them can be tried anywhere.

#include <algorithm>
#include <optional>

#include "model/plan.h"

namespace test65::model {

class SweepInputs {
 public:
  explicit SweepInputs(const Sweep& sweep);

  std::uint64_t count() const { return count_; }

  /// Where in its domain a variable is for that input.
  std::uint64_t index_of(std::uint64_t input, std::size_t variable) const;

  /// Without `samples`, how many inputs in a row have the same value of the variable.
  std::uint64_t run_length(std::size_t variable) const { return run_lengths_[variable]; }

 private:
  const Sweep& sweep_;
  std::vector<std::uint64_t> run_lengths_;
  std::uint64_t count_ = 0;
  /// How many inputs are taken in order: all of them or, with `samples`, the combinations of the domains' ends.
  std::uint64_t in_order_ = 1;
};

/// The cycles of the inputs that passed. They can be added in any order.
struct SweepTally {
  void add(const SweepTally& other) {
    if (other.inputs == 0) return;
    if (inputs == 0 || other.most_cycles > most_cycles) slowest = other.slowest;
    if (other.most_cycles == most_cycles) slowest = std::min(slowest, other.slowest);
    least_cycles = inputs == 0 ? other.least_cycles : std::min(least_cycles, other.least_cycles);
    most_cycles = std::max(most_cycles, other.most_cycles);
    total_cycles += other.total_cycles;
    inputs += other.inputs;
  }
  void add(std::uint64_t input, std::uint64_t cycles) { add({1, cycles, cycles, cycles, input}); }
  bool operator==(const SweepTally&) const = default;

  std::uint64_t inputs = 0;
  std::uint64_t least_cycles = 0;
  std::uint64_t most_cycles = 0;
  std::uint64_t total_cycles = 0;
  /// The first input that took the most.
  std::uint64_t slowest = 0;
};

}  // namespace test65::model
