#pragma once

// Finds the first failing input of a sweep. Threads take chunks of inputs in order, and each finishes its chunk unless
// an earlier input has failed, so the findings do not depend on how many there are.

#include "run/sweep/worker.h"
#include "run/thread_budget.h"

namespace test65::run {

/// Of input numbers: [begin, end).
struct InputRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// What another thread needs to join in a search.
struct SweepHelp {
  const model::Sweep& sweep;
  /// Once it is set, there is no need to get to the sweep.
  std::atomic<bool>& is_unwanted;
  std::function<void(SweepWorker&)> work;
};

/// What the runner lends to the sweeps of one test.
struct SweepSupport {
  /// Null to stay on one thread.
  ThreadBudget* threads = nullptr;
  /// Runs the test on a new machine as far as the sweep, and works there.
  std::function<void(const SweepHelp&)> help{};
  /// The test is left for it to fill in.
  std::function<void(model::SweepProgress)> show_progress{};
  bool wants_histogram = false;
};

struct Findings {
  /// Every input of the range before this one passed. Unless it is the end, it failed or the run was cancelled.
  std::uint64_t passed_until = 0;
  /// These are complete only if all passed.
  model::SweepTally tally{};
  bool touched_listed_io = false;
  model::Histogram histogram{};
};

/// `support` may be null.
Findings search(SweepWorker& worker, InputRange range, const SweepSupport* support);

}  // namespace test65::run
