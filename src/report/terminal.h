#pragma once

#include <functional>

#include "model/results.h"
#include "report/console.h"

namespace test65::report {

/// The command that runs just this test again.
using RerunCommand = std::function<std::string(const model::TestResult&)>;

/// A line for each test, failures in full, and the totals.
class TerminalReport final : public model::ResultSink {
 public:
  /// If `quiet`, only failures and totals.
  TerminalReport(const Console& console, RerunCommand rerun, bool quiet)
      : console_(console), rerun_(std::move(rerun)), quiet_(quiet) {}

  void add(const model::TestResult& result) override;
  void end_run(const model::Totals& totals) override;

 private:
  const Console& console_;
  RerunCommand rerun_;
  bool quiet_;
  bool needs_blank_line_ = false;
};

/// Why some tests were not run, or nothing if all were.
std::string early_end(const model::Totals& totals);

std::string totals_line(const model::Totals& totals, const Console& console);

/// Says that the Plan is only a part of a run of `test_count` tests.
std::string shard_line(const model::Plan& plan, model::Shard shard, std::size_t test_count);

/// The tests' ids, each after `indent`.
std::string list_ids(const model::Plan& plan, std::string_view indent);

}  // namespace test65::report
