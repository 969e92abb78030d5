#pragma once

// The inputs of a sweep, in the order in which they are tried.

#include <functional>
#include <random>

#include "model/plan.h"

namespace test65::run {

/// For each variable, an index into its domain.
using Input = std::vector<std::uint64_t>;

class SweepInputs {
 public:
  explicit SweepInputs(const model::Sweep& sweep)
      : sweep_(sweep), random_(sweep.seed), input_(sweep.variables.size()) {}

  const Input& current() const { return input_; }
  /// False after the last.
  bool advance();

 private:
  bool advance_in_order(bool only_ends);

  const model::Sweep& sweep_;
  std::mt19937_64 random_;
  Input input_;
  std::uint64_t taken_ = 1;
  bool is_past_ends_ = false;
};

/// Moves a failing input towards the low ends, until no variable can go one lower and still fail.
Input shrink(Input input, const std::function<bool(const Input&)>& fails);

/// "m = 173 ($AD), k = -1".
std::string describe(const model::Sweep& sweep, const Input& input);

}  // namespace test65::run
