#include "base/format.h"
#include "base/text.h"
#include "cli/command_text.h"
#include "cli/commands.h"
#include "formats/reading.h"
#include "report/junit.h"
#include "report/plan_details.h"
#include "report/sim6502.h"

namespace test65::cli {
namespace {

std::optional<Diagnostic> check_backend(const std::string& name) {
  if (to_lower(name) == "sim") return std::nullopt;
  return Diagnostic{.trouble = Trouble::usage,
                    .message = format("test65 has no `{}` back end", name),
                    .help = "the only one is `sim`, the built-in machine"};
}

Diagnostic nothing_selected(Dialect dialect, const RunCommand& command) {
  const bool is_filtered = !command.selection.is_everything();
  // Real scripts pass one filter to sim6502 for each file in turn.
  return {.trouble = dialect == Dialect::sim6502 ? Trouble::warning : Trouble::input,
          .message = is_filtered ? "no test matches" + selection_options(command.selection)
                                 : format("there are no tests in {}", join(command.paths, ", ")),
          .help = is_filtered ? "`--list` without a filter prints the ids" : ""};
}

int run_and_report(Dialect dialect, const std::string& program_path, RunCommand& command, const model::Plan& plan) {
  const report::Console out(stdout);
  const report::Console errors(stderr);
  if (command.list) {
    out.write(report::list_ids(plan, dialect == Dialect::sim6502 ? "  " : ""));
    return 0;
  }
  if (command.debug) errors.write(report::describe_plan(plan));
  if (command.trace) command.run.trace = [&](std::string_view lines) { out.write(printable(lines)); };

  const auto rerun = [&](const model::TestResult& result) {
    return rerun_command(dialect, program_path, command, result);
  };
  std::vector<std::unique_ptr<model::ResultSink>> sinks;
  if (dialect == Dialect::sim6502) {
    sinks.push_back(std::make_unique<report::Sim6502Report>(out, errors, rerun, command.quiet));
  } else {
    sinks.push_back(std::make_unique<report::TerminalReport>(out, rerun, command.quiet));
  }
  if (!command.junit_path.empty()) sinks.push_back(report::make_junit_report(command.junit_path));
  return run::run_plan(plan, command.run, sinks).failed > 0 ? 1 : 0;
}

}  // namespace

int run_tests(Dialect dialect, const std::string& program_path, RunCommand command) {
  if (const auto problem = check_backend(command.backend)) return complain(dialect, *problem);
  if (const auto problem = check_engine(command.run.engine)) return complain(dialect, *problem);

  formats::Reading reading{command.selection, command.list};
  Diagnostics& diagnostics = reading.diagnostics;
  for (const Path& path : formats::find_test_files(command.paths, diagnostics)) formats::read_test_file(path, reading);
  if (!diagnostics.has_errors() && reading.plan.test_count() == 0) diagnostics.add(nothing_selected(dialect, command));
  if (const int status = complain(dialect, diagnostics.in_order()); status != 0) return status;
  return run_and_report(dialect, program_path, command, reading.plan);
}

}  // namespace test65::cli
