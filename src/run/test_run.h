#pragma once

// Carries out one test's statements on a machine that has been started for it.

#include "run/evaluator.h"
#include "run/investigation.h"
#include "run/trace/tracer.h"

namespace test65::run {

/// A place where the call that must survive an interrupt could get it.
class RacePoint {
 public:
  virtual const backend::Step& step() const = 0;
  /// Whether the rest of the test passes with the interrupt here. If so, the run can go on as if nothing
  /// had happened.
  virtual bool survives() = 0;

 protected:
  ~RacePoint() = default;
};

struct RunMode {
  const Tracing* tracing = nullptr;
  /// What an earlier run from the same start left to be found out. The answers go into the failures.
  const Questions* questions = nullptr;
  /// Called at each point of the call that must survive an interrupt.
  std::function<backend::CallPoint::Action(RacePoint&)> at_each_point{};
  /// A broken rule must stop the machine at once, as when another test will go on with it.
  bool stops_exactly = false;
};

struct Attempt {
  model::TestResult result;
  Questions questions{};
};

Attempt run_test(const model::Suite& suite, const model::Test& test, backend::Backend& backend,
                 const RunMode& mode = {});

}  // namespace test65::run
