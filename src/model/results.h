#pragma once

// What happened when a Plan ran. Reporters render this and compute nothing.

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/measurements.h"
#include "model/cycle_histogram.h"
#include "model/sweep_inputs.h"

namespace test65::model {

enum class Verdict : std::uint8_t { passed, failed, skipped };

struct Comparison {
  std::int64_t left = 0;
  Operator op = Operator::equal;
  std::int64_t right = 0;
};

struct Failure {
  /// A test goes on after a failed assertion or a forbidden access, and ends at a fault.
  enum class Kind : std::uint8_t { assertion, forbidden_access, fault };

  Kind kind = Kind::fault;
  Span span{};
  /// What is wrong with the marked text.
  std::string label{};
  /// The author's own words for an assertion.
  std::string text{};
  std::optional<Comparison> comparison{};
  /// How it came about, and what to do.
  std::vector<std::string> notes{};
};

struct TestResult;

/// Of a sweep that passed, or of a shard's part of it.
struct SweepFigures {
  SweepTally tally{};
  /// The variables of `tally.slowest`.
  std::string slowest_input{};
  bool is_sampled = false;
  /// Of all shards, and before `assume`.
  std::uint64_t all_inputs = 0;
  /// Only where a shard has no input left: the test's result if the others have none either.
  std::shared_ptr<const TestResult> if_none_left{};
  /// Empty unless it was asked for.
  Histogram histogram{};
};

/// Of a sweep that has been running for a while.
struct SweepProgress {
  const Test* test = nullptr;
  /// Counts of inputs.
  std::uint64_t done = 0;
  std::uint64_t total = 0;
  double seconds = 0;
  /// If so, it has no figures.
  bool is_over = false;

  double seconds_left() const { return seconds * static_cast<double>(total - done) / static_cast<double>(done); }
};

struct TestResult {
  const Suite* suite = nullptr;
  const Test* test = nullptr;
  Verdict verdict = Verdict::skipped;
  std::uint64_t cycles = 0;
  double seconds = 0;
  std::vector<Failure> failures{};
  /// Lines of memory dumps.
  std::string output{};
  /// Lines of instructions.
  std::string trace{};
  /// Lines of accesses to I/O that the test does not name, if they were asked for.
  std::string unhandled{};
  std::vector<SweepFigures> sweeps{};
  /// The sweep after those had a failing input.
  bool ends_in_sweep = false;

  std::uint64_t sweep_cycles() const {
    std::uint64_t total = 0;
    for (const SweepFigures& sweep : sweeps) total += sweep.tally.total_cycles;
    return total;
  }
};

struct Totals {
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::size_t skipped = 0;
  /// Of those that failed, the ones that ended at a fault.
  std::size_t faulted = 0;
  /// Selected, but after the failure or signal that stopped the run.
  std::size_t not_run = 0;
  std::uint64_t cycles = 0;
  /// The tests that were running then count as failed.
  bool is_interrupted = false;

  void count(const TestResult& result) {
    ++(result.verdict == Verdict::passed ? passed : result.verdict == Verdict::failed ? failed : skipped);
    if (!result.failures.empty() && result.failures.back().kind == Failure::Kind::fault) ++faulted;
    cycles += result.cycles;
  }
};

/// What the tests of a run did, on each of their machines.
struct PlanMeasurements {
  void add(const PlanMeasurements& other, int times = 1) {
    for (const auto& [setup, measured] : other.by_setup) by_setup[setup].add(measured, times);
  }

  Detail detail = Detail::counts;
  std::map<const MachineSetup*, Measurements> by_setup{};
};

/// For each source file, by the name that its debug file gives it, the count of each line.
using LineCoverage = std::map<std::string, std::map<std::uint32_t, std::uint64_t>>;

/// Receives a run as it goes, in the order of the files, one call at a time.
class ResultSink {
 public:
  virtual ~ResultSink() = default;

  virtual void begin_suite(const Suite& /*suite*/) {}
  virtual void add(const TestResult& result) = 0;
  virtual void end_suite(const Suite& /*suite*/, const Totals& /*totals*/) {}
  virtual void end_run(const Totals& totals) = 0;

  /// Between the others, for any test that is running.
  virtual void show_progress(const SweepProgress& /*progress*/) {}
};

using ResultSinks = std::span<const std::unique_ptr<ResultSink>>;

}  // namespace test65::model
