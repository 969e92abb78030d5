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

std::string part_line(model::Shard shard, const model::SweepFigures& sweep) {
  const std::uint64_t begin = shard.begin_of(sweep.all_inputs);
  const std::uint64_t end = shard.end_of(sweep.all_inputs);
  if (begin == end) return format("      this shard has no part of the {}\n", counted(sweep.all_inputs, "input"));
  return format("      this shard tried only inputs {} to {} of {}{}\n", with_commas(begin + 1), with_commas(end),
                with_commas(sweep.all_inputs), sweep.tally.inputs == 0 ? ", and `assume` left none" : "");
}

std::string sweep_lines(const model::TestResult& result) {
  std::string text;
  for (const model::SweepFigures& sweep : result.sweeps) {
    const model::SweepTally& tally = sweep.tally;
    if (!result.test->shard.is_whole()) text += part_line(result.test->shard, sweep);
    if (tally.inputs == 0) continue;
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
  // A merge has none for a test that passed in its shard.
  const std::string rerun = rerun_(result);
  const bool is_part = result.ends_in_sweep && !result.test->shard.is_whole();
  console_.write(format(
      "{}{}{}{}{}{}{}\n", std::exchange(needs_blank_line_, false) ? "\n" : "", headline(result, console_),
      description.empty() ? "" : format("      {}\n", printable(description)),
      is_part ? "      this shard tried only a part of the inputs; `test65 merge` finds the first that fails\n" : "",
      result.trace, printable(result.output + result.unhandled),
      render(result.failures, rerun.empty() ? "" : "rerun: " + rerun, console_)));
}

void TerminalReport::end_run(const model::Totals& totals) {
  if (needs_blank_line_) console_.write("\n");
  if (const std::string note = early_end(totals); !note.empty()) console_.write(note + "\n");
  console_.write(totals_line(totals, console_));
}

std::string early_end(const model::Totals& totals) {
  if (!totals.is_interrupted && totals.not_run == 0) return "";
  return format("{}, with {} not run.", totals.is_interrupted ? "Interrupted" : "Stopped at the first failure",
                counted(totals.not_run, "test"));
}

std::string totals_line(const model::Totals& totals, const Console& console) {
  const std::string skipped = totals.skipped > 0 ? format(", {} skipped", totals.skipped) : "";
  const std::string line = format("{} passed, {} failed{}", totals.passed, totals.failed, skipped);
  return console.styled(totals.failed > 0 ? Style::bad : Style::good, line) + "\n";
}

std::string shard_line(const model::Plan& plan, model::Shard shard, std::size_t test_count) {
  std::uint64_t split = 0;
  for (const model::Suite& suite : plan.suites) {
    for (const model::Test& test : suite.tests) split += test.shard.is_whole() ? 0U : 1U;
  }
  return format("Shard {}/{} has {} of {}{}.\n", shard.index, shard.count, with_commas(plan.test_count()),
                counted(test_count, "test"),
                split > 0 ? format(", {} of them with only a part of the inputs", with_commas(split)) : "");
}

std::string list_ids(const model::Plan& plan, std::string_view indent) {
  std::string text;
  for (const model::Suite& suite : plan.suites) {
    for (const model::Test& test : suite.tests) text.append(indent).append(printable(test.full_id())).append("\n");
  }
  return text;
}

}  // namespace test65::report
