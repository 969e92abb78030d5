#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "cli/command_text.h"
#include "cli/commands.h"
#include "cli/jit_reports.h"
#include "cli/run_identity.h"
#include "cli/signals.h"
#include "formats/test_files.h"
#include "insight/measured_code.h"
#include "report/lcov.h"
#include "report/plan_details.h"
#include "report/progress_bar.h"
#include "report/sim6502.h"
#include "run/coverage.h"
#include "run/sharding.h"

namespace test65::cli {
namespace {

class TestRunCommand {
 public:
  explicit TestRunCommand(Invocation& invocation)
      : invocation_(invocation), command_(parse_run_command(invocation)), reading_{command_.reading} {}

  int run() {
    Diagnostics& diagnostics = reading_.diagnostics;
    formats::read_test_files(command_.paths, reading_);
    if (!diagnostics.has_errors() && reading_.plan.test_count() == 0) diagnostics.add(nothing_selected());
    if (!diagnostics.has_errors()) prepare_coverage();
    if (const int status = invocation_.complain(diagnostics.in_order()); status != 0) return status;
    prepare_shard();
    if (!command_.lists_ids) return run_tests();
    out_.write(report::list_ids(reading_.plan, invocation_.dialect == Dialect::sim6502 ? "  " : ""));
    return 0;
  }

 private:
  Diagnostic nothing_selected() const {
    const bool is_filtered = !command_.reading.selection.is_everything();
    // Real scripts pass one filter to sim6502 for each file in turn.
    return {.trouble = invocation_.dialect == Dialect::sim6502 ? Trouble::warning : Trouble::input,
            .message = is_filtered ? "no test matches" + selection_options(command_.reading.selection)
                                   : format("there are no tests in {}", join(command_.paths, ", ")),
            .help = is_filtered ? "`--list` without a filter prints the ids" : ""};
  }

  void warn(std::string message) {
    reading_.diagnostics.add({.trouble = Trouble::warning, .message = std::move(message)});
  }

  void prepare_coverage() {
    if (command_.coverage_path.empty() != command_.covered_segments.empty())
      warn("coverage needs both -c and -s, so none is written");
    if (command_.coverage_path.empty() || command_.covered_segments.empty()) return;
    command_.run.measurements = &measurements_;
    const auto& programs = reading_.plan.programs;
    // If every test is skipped, no program has been opened.
    if (programs.empty() && command_.reading.symbols) reading_.linked_program(*command_.reading.symbols);
    for (const std::string& name : split_list(command_.covered_segments, ':')) {
      const auto has_it = [&](const auto& file) {
        return std::ranges::count(file->data().segments, name, &program::Segment::name) > 0;
      };
      if (std::ranges::none_of(programs, has_it)) warn(format("there is no segment named `{}` to cover", name));
    }
  }

  void prepare_shard() {
    if (!command_.reports.json_path.empty()) {
      run::number_tests(reading_.plan);
      identity_ = identify_run(command_, reading_);
    }
    const model::Shard& shard = command_.sharding.shard;
    if (shard.is_whole()) return;
    const std::size_t test_count = reading_.plan.test_count();
    run::keep_shard(reading_.plan, shard, command_.run.shared_state);
    if (command_.lists_ids) return;
    remarks().write(report::shard_line(reading_.plan, shard, test_count));
  }

  /// Scripts read the standard output of the drop-in names.
  const report::Console& remarks() const { return invocation_.dialect == Dialect::test65 ? out_ : errors_; }

  report::MeasuredSource start_measuring() {
    const std::optional<Detail> detail = command_.insight.detail();
    if (!detail) return {};
    measurements_.detail = *detail;
    command_.run.measurements = &measurements_;
    return [this]() -> const model::MeasuredCode& {
      return measured_ ? *measured_ : measured_.emplace(insight::measured_code(reading_.plan, measurements_));
    };
  }

  std::unique_ptr<model::ResultSink> console_report(const report::RerunCommand& rerun) {
    switch (invocation_.dialect) {
      case Dialect::test65: return std::make_unique<report::TerminalReport>(out_, rerun, command_.quiet);
      case Dialect::sim6502: return std::make_unique<report::Sim6502Report>(out_, errors_, rerun, command_.quiet);
      default: return std::make_unique<report::ExecutorReport>(out_, errors_, rerun, command_.quiet_parts);
    }
  }

  int run_tests() {
    const model::Plan& plan = reading_.plan;
    if (command_.debug) errors_.write(report::describe_plan(plan));
    command_.run.cancellation = &catch_signals();
    command_.run.tracing = command_.trace.start();
    JitReports jit_reports(command_.engine);
    command_.run.sim.engine = jit_reports.settings();
    std::vector<std::unique_ptr<model::ResultSink>> sinks;
    if (auto bar = report::make_progress_bar(); bar && !command_.run.tracing.print) sinks.push_back(std::move(bar));
    const auto rerun = [this](const model::TestResult& result) { return rerun_command(invocation_, command_, result); };
    sinks.push_back(console_report(rerun));
    const report::MeasuredSource measured = start_measuring();
    command_.reports.add_sinks_to(sinks, identity_, plan, rerun, measured);
    const model::Totals totals = run::run_plan(plan, command_.run, sinks);
    command_.trace.finish();
    if (measured && !totals.is_interrupted) command_.insight.write(measured(), command_.quiet ? nullptr : &remarks());
    if (!command_.coverage_path.empty() && !command_.covered_segments.empty() && !totals.is_interrupted) {
      const model::LineCoverage coverage =
          run::cover_lines(plan, measurements_, split_list(command_.covered_segments, ':'));
      append_to_file(command_.coverage_path, report::lcov_records(command_.paths.front(), coverage));
    }
    jit_reports.finish(totals.cycles);
    return invocation_.exit_status(totals);
  }

  const Invocation& invocation_;
  RunCommand command_;
  formats::Reading reading_;
  /// Worked out only for a results file.
  model::RunIdentity identity_;
  model::PlanMeasurements measurements_;
  std::optional<model::MeasuredCode> measured_;
  report::Console out_{stdout};
  report::Console errors_{stderr};
};

}  // namespace

int run_command(Invocation& invocation) { return TestRunCommand(invocation).run(); }

}  // namespace test65::cli
