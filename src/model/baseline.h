#pragma once

// The cycles that tests took once, and how a later run compares with them.

#include <compare>

#include "model/stored_run.h"

namespace test65::model {

/// Tells a test from all others, whatever was selected. The test must be numbered.
struct TestIdentity {
  static TestIdentity of(const Suite& suite, const Test& test);

  auto operator<=>(const TestIdentity&) const = default;

  /// For messages.
  std::string name() const;

  /// Relative to the working directory, if it lies below that.
  std::string file;
  std::string suite;
  std::string group;
  std::string id;
  std::size_t ordinal = 1;
};

struct TestCost {
  struct OfSweep {
    std::uint64_t inputs = 0;
    std::uint64_t most_cycles = 0;
    std::uint64_t total_cycles = 0;
  };

  static TestCost of(const TestResult& result);

  std::uint64_t cycles_outside_sweeps = 0;
  std::vector<OfSweep> sweeps{};
};

using Baseline = std::map<TestIdentity, TestCost>;

/// Each is a phrase about one figure.
struct CostChanges {
  std::vector<std::string> slower;
  std::vector<std::string> faster;
  std::vector<std::string> incomparable;
};

CostChanges compare_costs(const TestCost& before, const TestCost& now);

/// Only a test that passed, with all of its inputs, has a cost that means anything.
bool has_whole_cost(const TestResult& result);

void fail_if_slower(const Baseline& baseline, TestResult& result);

/// Those that the run would have had, if they still existed.
std::vector<TestIdentity> gone_tests(const Baseline& baseline, const Plan& plan, const RunIdentity& run);

}  // namespace test65::model
