#include <charconv>

#include "base/format.h"
#include "base/text.h"
#include "cli/command_text.h"
#include "cli/commands.h"
#include "cli/jit_reports.h"
#include "cli/signals.h"
#include "formats/test_files.h"
#include "report/mutation.h"
#include "report/progress_bar.h"
#include "report/terminal.h"
#include "run/mutation/mutate.h"

namespace test65::cli {
namespace {

class ResultKeeper final : public model::ResultSink {
 public:
  explicit ResultKeeper(std::vector<model::TestResult>& results) : results_(results) {}

  void add(const model::TestResult& result) override { results_.push_back(result); }
  void end_run(const model::Totals& /*totals*/) override {}

 private:
  std::vector<model::TestResult>& results_;
};

std::optional<double> parse_percentage(std::string_view text) {
  if (text.ends_with('%')) text.remove_suffix(1);
  double percent = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), percent);
  return error == std::errc() && end == text.end() && percent >= 0 && percent <= 100 ? std::optional(percent)
                                                                                     : std::nullopt;
}

class MutateCommand {
 public:
  explicit MutateCommand(const Invocation& invocation) : invocation_(invocation) { parse(); }

  int run() {
    formats::Reading reading{command_.reading};
    formats::read_test_files(command_.paths, reading);
    if (!reading.diagnostics.has_errors() && reading.plan.test_count() == 0)
      reading.diagnostics.add(nothing_selected(invocation_, command_));
    if (const int status = invocation_.complain(reading.diagnostics.in_order()); status != 0) return status;

    command_.run.cancellation = &catch_signals();
    JitReports jit_reports(command_.engine);
    command_.run.sim.engine = jit_reports.settings();
    std::vector<model::TestResult> unchanged;
    const model::Totals totals = run_unchanged(reading.plan, unchanged);
    if (totals.is_interrupted) return 1;
    if (totals.failed > 0)
      throw Diagnostic{.message = "the tests fail before any change", .help = "mutation testing needs tests that pass"};

    const std::unique_ptr<model::ResultSink> bar = report::make_progress_bar();
    options_.progress = bar.get();
    const model::MutationResults results = run::mutate(reading.plan, unchanged, command_.run, options_);
    jit_reports.finish(totals.cycles);
    return report_on(results);
  }

 private:
  void parse() {
    Parser parser("test65 mutate", "test65 mutate [OPTIONS] [PATH...]   Find the faults that these tests would miss",
                  "It changes one instruction of the program at a time, and runs the tests that reach it.\n\n"
                  "Exit status: 0 done, 1 below --min-score, 2 bad input, failing tests or no mutants.");
    parser.option("--routine", "NAME", "Mutate only this routine (repeatable)",
                  [&](const std::string& name) { options_.routines.push_back(name); });
    std::string min_score = "0";
    parser.text("--min-score", "PERCENT", min_score, "Exit 1 if a smaller share of the mutants is caught");
    parser.text("--json", "FILE", json_path_, "Write a report in the mutation-testing-report-schema");
    command_.html.add_to(parser);
    parser.flag("-q,--quiet", command_.quiet, "Print only the totals");
    add_test_id_option(parser, command_);
    add_test_options(parser, command_);
    command_.paths = parser.parse(invocation_.arguments);
    if (command_.paths.empty()) command_.paths = {"."};
    settle_common_options(parser, command_);
    const std::optional<double> percent = parse_percentage(min_score);
    if (!percent) parser.fail(format("--min-score takes a number from 0 to 100, not `{}`", min_score));
    min_score_ = *percent;
  }

  model::Totals run_unchanged(const model::Plan& plan, std::vector<model::TestResult>& results) {
    std::vector<std::unique_ptr<model::ResultSink>> sinks;
    if (auto bar = report::make_progress_bar()) sinks.push_back(std::move(bar));
    const auto rerun = [this](const model::TestResult& result) { return rerun_command(invocation_, command_, result); };
    sinks.push_back(std::make_unique<report::TerminalReport>(out_, rerun, true));
    sinks.push_back(std::make_unique<ResultKeeper>(results));
    command_.html.add_sink_to(sinks);
    run::RunOptions options = command_.run;
    options.wants_histograms = command_.html.is_wanted();
    return run::run_plan(plan, options, sinks);
  }

  int report_on(const model::MutationResults& results) {
    const bool is_interrupted = command_.run.cancellation->is_interrupted;
    if (results.scored() == 0 && !is_interrupted) {
      throw Diagnostic{.message = "there are no mutants, so there is no score",
                       .help = "only code in a loaded program is mutated, not bytes that a test stores"};
    }
    out_.write(results.scored() == 0 ? "Interrupted before any mutant was tried.\n"
                                     : report::mutation_text(results, command_.quiet, out_));
    // A file would pass for the whole.
    if (is_interrupted) return 1;
    if (!json_path_.empty()) write_whole_file(json_path_, report::mutation_json(results, test65_version()));
    command_.html.write(nullptr, &results);
    if (results.score() >= min_score_) return 0;
    out_.write(out_.styled(report::Style::bad, format("The score is below --min-score {}", min_score_)) + "\n");
    return 1;
  }

  const Invocation& invocation_;
  RunCommand command_;
  run::MutationOptions options_;
  double min_score_ = 0;
  std::string json_path_;
  report::Console out_{stdout};
};

}  // namespace

int mutate_command(Invocation& invocation) { return MutateCommand(invocation).run(); }

}  // namespace test65::cli
