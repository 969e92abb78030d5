#pragma once

// Tries each mutant of a Plan's programs against the tests that reach it.

#include "model/mutation.h"
#include "run/runner.h"

namespace test65::run {

struct MutationOptions {
  /// If there are any, only these are mutated.
  std::vector<std::string> routines{};
  /// Counts mutants, and names no test.
  model::ResultSink* progress = nullptr;
};

/// `results` are those of all the tests, of which none failed, and `run` has a cancellation. The findings do not depend
/// on the threads or the engine. Throws a Diagnostic for a routine that there is not.
model::MutationResults mutate(const model::Plan& plan, std::span<const model::TestResult> results,
                              const RunOptions& run, const MutationOptions& options);

}  // namespace test65::run
