#pragma once

// What a results file holds.

#include "model/insight.h"
#include "model/results.h"

namespace test65::model {

/// Which run it was. The shards of one run differ only in `shard`, and perhaps in `fail_fast`.
struct RunIdentity {
  struct Fingerprints {
    std::string test_files;
    /// Images, data files and symbols.
    std::string programs;
    /// Which tests were selected.
    std::string selection;
    /// Those that can change a result.
    std::string options;
  };

  std::string test65_version{};
  Shard shard{};
  /// Of all shards together.
  std::size_t test_count = 0;
  bool fail_fast = false;
  Fingerprints fingerprints{};
};

struct StoredRun {
  struct Entry {
    /// Absent if the run stopped before the test.
    std::optional<TestResult> result{};
    /// Of a failed test.
    std::string rerun_command{};
  };

  /// For messages.
  std::string path;
  RunIdentity identity{};
  bool is_interrupted = false;
  /// Its tests have no statements, and its sources are the pieces that reports quote.
  Plan plan{};
  /// By each test's number.
  std::map<std::size_t, Entry> entries{};
  std::optional<MeasuredCode> measured{};

  /// Points each result at its suite and test, once the Plan no longer changes.
  void link_results() {
    for (const Suite& suite : plan.suites) {
      for (const Test& test : suite.tests) {
        std::optional<TestResult>& result = entries.at(test.number).result;
        if (!result) continue;
        result->suite = &suite;
        result->test = &test;
      }
    }
  }
};

}  // namespace test65::model
