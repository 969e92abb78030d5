#pragma once

#include "report/terminal.h"

namespace test65::report {

/// sim6502's lines on standard output, which scripts search, and the full failures on standard error.
class Sim6502Report final : public model::ResultSink {
 public:
  Sim6502Report(const Console& out, const Console& errors, RerunCommand rerun, bool quiet)
      : out_(out), errors_(errors), rerun_(std::move(rerun)), quiet_(quiet) {}

  void begin_suite(const model::Suite& suite) override;
  void add(const model::TestResult& result) override;
  void end_suite(const model::Suite& suite, const model::Totals& totals) override;
  void end_run(const model::Totals& totals) override;

 private:
  const Console& out_;
  const Console& errors_;
  RerunCommand rerun_;
  bool quiet_;
  std::size_t suites_ = 0;
  std::size_t suites_passed_ = 0;
};

}  // namespace test65::report
