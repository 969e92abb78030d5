#pragma once

#include "cli/parser.h"
#include "report/baseline_file.h"
#include "report/baseline_reports.h"

namespace test65::cli {

/// `--baseline` and `--save-baseline`, for a run or a merge.
struct BaselineOptions {
  std::optional<Path> compared_path;
  std::optional<Path> saved_path;
  model::Baseline compared;

  void add_to(Parser& parser) {
    parser.text("--baseline", "FILE", compared_path, "Fail the tests that are slower than this file says");
    parser.text("--save-baseline", "FILE", saved_path, "Record the cycles of each test that passes");
  }

  /// Throws FileError.
  void settle(const Parser& parser, const model::Shard& shard = {}) {
    if (saved_path && !shard.is_whole())
      parser.fail("a shard cannot save a baseline", "give --save-baseline to `test65 merge`");
    if (compared_path) compared = report::read_baseline_file(*compared_path);
  }

  bool is_used() const { return compared_path || saved_path; }

  /// Any thread may call it.
  void judge(model::TestResult& result) const {
    if (compared_path) model::fail_if_slower(compared, result);
  }

  /// They come first, so that the totals stay the last line.
  void add_sinks_to(std::vector<std::unique_ptr<model::ResultSink>>& sinks, const model::RunIdentity& identity,
                    const model::Plan& plan, const report::Console& console) const {
    if (compared_path) sinks.push_back(report::make_baseline_comparison(compared, plan, identity, console));
    if (saved_path) sinks.push_back(report::make_baseline_saver(*saved_path, plan, identity));
  }
};

}  // namespace test65::cli
