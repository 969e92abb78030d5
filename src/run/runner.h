#pragma once

#include "backend/sim/sim.h"
#include "run/test_run.h"

namespace test65::run {

/// Ends a run early. A signal handler may use it.
struct Cancellation {
  void interrupt() {
    is_interrupted = true;
    is_cancelled = true;
  }

  std::atomic<bool> is_cancelled = false;
  /// From outside, so the tests that were cut short are reported.
  std::atomic<bool> is_interrupted = false;
};

struct RunOptions {
  backend::SimSettings sim{};
  /// 0 for one on each core.
  unsigned threads = 0;
  /// The tests of a suite run in order on one machine.
  bool shared_state = false;
  bool fail_fast = false;
  /// Of the cycles of each sweep's inputs.
  bool wants_histograms = false;
  /// While it is on, there is one thread.
  Tracing tracing{};
  /// If set, the instructions that the tests ran are added to it.
  model::PlanMeasurements* measurements = nullptr;
  Cancellation* cancellation = nullptr;
};

/// The sinks get the same results in the same order, however many threads there are.
model::Totals run_plan(const model::Plan& plan, const RunOptions& options, model::ResultSinks sinks);

}  // namespace test65::run
