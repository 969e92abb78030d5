#include "report/executor.h"

#include "base/format.h"
#include "base/text.h"
#include "report/excerpt.h"

namespace test65::report {

void ExecutorReport::add(const model::TestResult& result) {
  const bool failed = result.verdict == model::Verdict::failed;
  errors_.write(printable(result.unhandled));
  if (failed ? quiet_.failures : quiet_.passes) return;
  const std::string_view verdict = failed ? "FAIL" : result.verdict == model::Verdict::passed ? "OK" : "SKIP";
  out_.write(printable(format("{}: [{}]\n", verdict, result.test->full_id())));
  if (failed) errors_.write(render(result.failures, "rerun: " + rerun_(result), errors_) + "\n");
}

void ExecutorReport::end_run(const model::Totals& totals) {
  if (quiet_.summary) return;
  out_.write(format("{:-<70}\nOK: {}, FAIL: {}, SKIP: {} / TOTAL: {}\n", "", totals.passed, totals.failed,
                    totals.skipped, totals.passed + totals.failed + totals.skipped));
}

}  // namespace test65::report
