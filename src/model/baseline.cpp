#include "model/baseline.h"

#include <set>

#include "base/files.h"
#include "base/format.h"

namespace test65::model {
namespace {

void compare_figure(std::string_view where, std::uint64_t before, std::uint64_t now, CostChanges& changes) {
  if (now == before) return;
  const bool is_slower = now > before;
  const std::uint64_t difference = is_slower ? now - before : before - now;
  const double percent = before > 0 ? 100 * static_cast<double>(difference) / static_cast<double>(before) : 0;
  (is_slower ? changes.slower : changes.faster)
      .push_back(format("{}{} {} than the baseline{}: {}, was {}", counted(difference, "cycle"),
                        percent >= 0.05 ? format(" ({:.1f}%)", percent) : "", is_slower ? "slower" : "faster", where,
                        with_commas(now), with_commas(before)));
}

bool lies_below(const Path& file, const Path& folder) {
  const Path relative = file.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

}  // namespace

TestIdentity TestIdentity::of(const Suite& suite, const Test& test) {
  // A JSON scenario's suite is named after its file, however that was spelt.
  const bool is_named_after_file = suite.name == suite.path || (test.span.file && suite.name == test.span.file->path());
  return {display_path(suite.path), is_named_after_file ? "" : suite.name, test.group, test.id, test.ordinal};
}

std::string TestIdentity::name() const {
  return format("{}: {}{}{}{}", file, suite.empty() ? "" : suite + " / ", group, id,
                ordinal > 1 ? format(" #{}", ordinal) : "");
}

TestCost TestCost::of(const TestResult& result) {
  TestCost cost{result.cycles - result.sweep_cycles()};
  for (const SweepFigures& sweep : result.sweeps)
    cost.sweeps.push_back({sweep.tally.inputs, sweep.tally.most_cycles, sweep.tally.total_cycles});
  return cost;
}

CostChanges compare_costs(const TestCost& before, const TestCost& now) {
  CostChanges changes;
  if (before.sweeps.size() != now.sweeps.size()) {
    changes.incomparable.push_back(format("{}, was {}", counted(now.sweeps.size(), "sweep"), before.sweeps.size()));
    return changes;
  }
  compare_figure(now.sweeps.empty() ? "" : " outside its sweeps", before.cycles_outside_sweeps,
                 now.cycles_outside_sweeps, changes);
  for (std::size_t at = 0; at < now.sweeps.size(); ++at) {
    const TestCost::OfSweep& was = before.sweeps[at];
    const TestCost::OfSweep& is = now.sweeps[at];
    const std::string sweep = now.sweeps.size() > 1 ? format("sweep {}", at + 1) : "its sweep";
    if (was.inputs != is.inputs) {
      changes.incomparable.push_back(format("{} has {}, was {}; the worst case is {}, was {}", sweep,
                                            counted(is.inputs, "input"), with_commas(was.inputs),
                                            counted(is.most_cycles, "cycle"), with_commas(was.most_cycles)));
      continue;
    }
    compare_figure(" in the worst case of " + sweep, was.most_cycles, is.most_cycles, changes);
    compare_figure(" in the total of " + sweep, was.total_cycles, is.total_cycles, changes);
  }
  return changes;
}

bool has_whole_cost(const TestResult& result) {
  return result.verdict == Verdict::passed && result.test->shard.is_whole();
}

void fail_if_slower(const Baseline& baseline, TestResult& result) {
  if (!has_whole_cost(result)) return;
  const auto before = baseline.find(TestIdentity::of(*result.suite, *result.test));
  if (before == baseline.end()) return;
  const std::vector<std::string> slower = compare_costs(before->second, TestCost::of(result)).slower;
  if (slower.empty()) return;
  Failure failure{.kind = Failure::Kind::assertion, .span = result.test->span, .label = "is " + slower.front()};
  for (const std::string& more : std::span(slower).subspan(1)) failure.notes.push_back("and " + more);
  result.failures.push_back(std::move(failure));
  result.verdict = Verdict::failed;
}

std::vector<TestIdentity> gone_tests(const Baseline& baseline, const Plan& plan, const RunIdentity& run) {
  if (run.unfiltered_paths.empty() || !run.shard.is_whole()) return {};
  std::set<std::string> files;
  std::set<TestIdentity> present;
  for (const Suite& suite : plan.suites) {
    files.insert(display_path(suite.path));
    for (const Test& test : suite.tests) present.insert(TestIdentity::of(suite, test));
  }
  const auto was_removed = [&](const std::string& file) {
    const auto holds_it = [&](const std::string& path) { return lies_below(file, path); };
    return std::ranges::any_of(run.unfiltered_paths, holds_it) && !path_exists(file);
  };
  std::vector<TestIdentity> gone;
  for (const auto& [test, cost] : baseline) {
    if (!present.contains(test) && (files.contains(test.file) || was_removed(test.file))) gone.push_back(test);
  }
  return gone;
}

}  // namespace test65::model
