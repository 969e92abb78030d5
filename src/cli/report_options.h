#pragma once

#include "cli/parser.h"
#include "report/junit.h"
#include "report/results_file.h"

namespace test65::cli {

/// The files that a run or a merge writes.
struct ReportOptions {
  std::string junit_path;
  std::string json_path;

  void add_to(Parser& parser) {
    parser.text("--junit", "FILE", junit_path, "Write a JUnit XML report");
    parser.text("--json", "FILE", json_path, "Write all results, for tools and for `test65 merge`");
  }

  void add_sinks_to(std::vector<std::unique_ptr<model::ResultSink>>& sinks, const model::RunIdentity& identity,
                    const model::Plan& plan, const report::RerunCommand& rerun,
                    const report::MeasuredSource& measured) const {
    if (!junit_path.empty()) sinks.push_back(report::make_junit_report(junit_path));
    if (!json_path.empty()) sinks.push_back(report::make_results_file(json_path, identity, plan, rerun, measured));
  }
};

}  // namespace test65::cli
