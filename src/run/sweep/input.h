#pragma once

#include <functional>

#include "model/sweep_inputs.h"

namespace test65::run {

/// For each variable, an index into its domain. A shrunk sample need not have a number.
using Input = std::vector<std::uint64_t>;

Input input_at(const model::Sweep& sweep, std::uint64_t number);

/// Moves a failing input towards the low ends, until no variable can go one lower and still fail.
Input shrink(Input input, const std::function<bool(const Input&)>& fails);

/// "m = 173 ($AD), k = -1".
std::string describe(const model::Sweep& sweep, const Input& input);

/// The sweep that ended a test. Those before it passed, so another run from the same start need search none.
struct SweepEnding {
  /// Null if none did.
  const model::Sweep* sweep = nullptr;
  /// Absent if `assume` left no input.
  std::optional<Input> failing_input{};
};

}  // namespace test65::run
