#pragma once

// Chooses the inputs of a sweep, and finds the first that fails.

#include <functional>
#include <variant>

#include "model/results.h"

namespace test65::run {

/// For each variable, an index into its domain.
using Input = std::vector<std::uint64_t>;

struct Trial {
  bool has_failed = false;
  bool is_dropped = false;
  std::uint64_t cycles = 0;
};

/// The first failing input, shrunk if it was a sample, or else the figures of those that were not dropped.
std::variant<Input, model::SweepFigures> search(const model::Sweep& sweep,
                                                const std::function<Trial(const Input&)>& try_input);

/// "m = 173 ($AD), k = -1".
std::string describe(const model::Sweep& sweep, const Input& input);

}  // namespace test65::run
