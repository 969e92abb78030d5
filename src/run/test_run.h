#pragma once

// Carries out one test's statements on a machine that has been started for it.

#include "run/evaluator.h"
#include "run/investigation.h"
#include "run/trace/tracer.h"

namespace test65::run {

struct Attempt {
  model::TestResult result;
  Questions questions{};
};

Attempt run_test(const model::Suite& suite, const model::Test& test, backend::Backend& backend,
                 const Tracing& tracing = {});

/// The same run again, from the same start, with the answers in its failures.
model::TestResult investigate(const model::Test& test, backend::Backend& backend, const Questions& questions);

}  // namespace test65::run
