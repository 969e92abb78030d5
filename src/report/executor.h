#pragma once

#include "report/terminal.h"

namespace test65::report {

/// Which parts of the executors' output to leave out.
struct Quiet {
  bool passes = false;
  bool failures = false;
  bool summary = false;
};

/// The output of 6502_tester: a line for each test on standard output, and the reasons on standard error.
class ExecutorReport final : public model::ResultSink {
 public:
  ExecutorReport(const Console& out, const Console& errors, RerunCommand rerun, Quiet quiet)
      : out_(out), errors_(errors), rerun_(std::move(rerun)), quiet_(quiet) {}

  void add(const model::TestResult& result) override;
  void end_run(const model::Totals& totals) override;

 private:
  const Console& out_;
  const Console& errors_;
  RerunCommand rerun_;
  Quiet quiet_;
};

}  // namespace test65::report
