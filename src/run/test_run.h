#pragma once

// Carries out one test's statements on a machine that has been started for it.

#include "run/evaluator.h"
#include "run/investigation.h"

namespace test65::run {

/// Takes lines as they are produced.
using LineSink = std::function<void(std::string_view)>;

struct Attempt {
  model::TestResult result;
  Questions questions{};
};

/// With `trace`, every instruction and dump goes there at once.
Attempt run_test(const model::Test& test, backend::Backend& backend, const LineSink& trace = {});

/// The same run again, from the same start, with the answers in its failures.
model::TestResult investigate(const model::Test& test, backend::Backend& backend, const Questions& questions);

}  // namespace test65::run
