#include "report/terminal.h"

#include <utility>

#include "base/format.h"
#include "base/text.h"
#include "report/excerpt.h"

namespace test65::report {
namespace {

using model::Verdict;

/// Cycle counts end at this column, where the name leaves room.
constexpr std::size_t line_width = 78;

std::string headline(const model::TestResult& result, const Console& console) {
  const std::string name = printable(result.suite->name_of(*result.test));
  if (result.verdict == Verdict::skipped) return format("{}  {}\n", console.styled(Style::caution, "SKIP"), name);
  std::string line =
      result.verdict == Verdict::passed ? console.styled(Style::good, "PASS") : console.styled(Style::bad, "FAIL");
  const std::string cycles = counted(result.cycles, "cycle");
  const std::size_t used = std::string_view("PASS  ").size() + count_characters(name) + cycles.size();
  return line.append("  ").append(name).append(std::max(line_width, used + 2) - used, ' ').append(cycles).append("\n");
}

std::string sweep_lines(const model::TestResult& result) {
  std::string text;
  for (const model::SweepFigures& sweep : result.sweeps) {
    const model::SweepTally& tally = sweep.tally;
    text += format("      {}; cycles: least {}, mean {:.2f}, most {} with {}\n",
                   counted(tally.inputs, sweep.is_sampled ? "sampled input" : "input"), with_commas(tally.least_cycles),
                   static_cast<double>(tally.total_cycles) / static_cast<double>(tally.inputs),
                   with_commas(tally.most_cycles), sweep.slowest_input);
  }
  return text;
}

}  // namespace

void TerminalReport::add(const model::TestResult& result) {
  if (result.verdict != Verdict::failed) {
    if (quiet_ && result.unhandled.empty()) return;
    console_.write(headline(result, console_) + sweep_lines(result) + printable(result.output + result.unhandled));
    needs_blank_line_ = true;
    return;
  }
  const std::string& description = result.test->description;
  console_.write(format(
      "{}{}{}{}{}{}\n", std::exchange(needs_blank_line_, false) ? "\n" : "", headline(result, console_),
      description.empty() ? "" : format("      {}\n", printable(description)), result.trace,
      printable(result.output + result.unhandled), render(result.failures, "rerun: " + rerun_(result), console_)));
}

void TerminalReport::end_run(const model::Totals& totals) {
  if (needs_blank_line_) console_.write("\n");
  if (totals.is_interrupted || totals.not_run > 0) {
    console_.write(format("{}, with {} not run.\n",
                          totals.is_interrupted ? "Interrupted" : "Stopped at the first failure",
                          counted(totals.not_run, "test")));
  }
  console_.write(totals_line(totals, console_));
}

std::string totals_line(const model::Totals& totals, const Console& console) {
  const std::string skipped = totals.skipped > 0 ? format(", {} skipped", totals.skipped) : "";
  const std::string line = format("{} passed, {} failed{}", totals.passed, totals.failed, skipped);
  return console.styled(totals.failed > 0 ? Style::bad : Style::good, line) + "\n";
}

std::string list_ids(const model::Plan& plan, std::string_view indent) {
  std::string text;
  for (const model::Suite& suite : plan.suites) {
    for (const model::Test& test : suite.tests) text.append(indent).append(printable(test.full_id())).append("\n");
  }
  return text;
}

}  // namespace test65::report
