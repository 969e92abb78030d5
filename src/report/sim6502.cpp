#include "report/sim6502.h"

#include "base/format.h"
#include "base/text.h"
#include "report/excerpt.h"

namespace test65::report {
namespace {

std::string reason(const model::Failure& failure) {
  if (failure.kind != model::Failure::Kind::assertion) return summary(failure);
  if (!failure.comparison) return format("{} in assertion '{}'", summary(failure), failure.text);
  const auto& [left, op, right] = *failure.comparison;
  return format("Expected {} {} {} in assertion '{}'", left, model::spelling(op), right, failure.text);
}

}  // namespace

void Sim6502Report::begin_suite(const model::Suite& suite) {
  if (!quiet_) out_.write(printable(format("Running test suite '{}'...\n", suite.name)));
}

void Sim6502Report::add(const model::TestResult& result) {
  const bool failed = result.verdict == model::Verdict::failed;
  errors_.write(printable(result.unhandled));
  if (quiet_ && !failed) return;
  const std::string_view verdict = failed ? "FAILED" : result.verdict == model::Verdict::passed ? "PASSED" : "SKIPPED";
  std::string text = format("{}'{} - {}' : {}\n", result.output, result.test->id, result.test->description, verdict);
  for (const model::Failure& failure : result.failures) text += format("'{}' - {}\n", result.test->id, reason(failure));
  out_.write(printable(text + result.trace));
  if (failed) errors_.write(render(result.failures, "rerun: " + rerun_(result), errors_) + "\n");
}

void Sim6502Report::end_suite(const model::Suite& suite, const model::Totals& totals) {
  ++suites_;
  if (totals.failed == 0) ++suites_passed_;
  if (quiet_ && totals.failed == 0) return;
  const std::size_t skipped = totals.skipped + totals.not_run + suite.left_out;
  out_.write(printable(format("{} of {} tests ran successfully{} in suite '{}'.\n", totals.passed,
                              suite.tests.size() + suite.left_out, skipped > 0 ? format(" ({} skipped)", skipped) : "",
                              suite.name)));
}

void Sim6502Report::end_run(const model::Totals& /*totals*/) {
  out_.write(format("{} of {} suites passed.\n", suites_passed_, suites_));
}

}  // namespace test65::report
