#pragma once

// What a search's findings mean for the test.

#include <variant>

#include "run/sweep/search.h"

namespace test65::run {

struct PassedSweep {
  model::SweepFigures figures;
  bool touched_listed_io = false;
};

/// A failing sample is shrunk. Throws a Fault at `span` if the run is cancelled.
std::variant<PassedSweep, SweepEnding> judge_sweep(SweepWorker& worker, const Span& span, model::Shard shard,
                                                   const SweepSupport* support);

/// What the report says of the `forall` itself.
model::Failure failure_of(const SweepEnding& ending, const Span& span);

/// Whether each input that passes has run some code.
bool has_call(const model::Sweep& sweep);

}  // namespace test65::run
