#include "cli/dialect.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "report/excerpt.h"

namespace test65::cli {
namespace {

struct ExitStatuses {
  int failed_check;
  int fault;
  /// For each Trouble: warning, usage, unreadable_file, syntax, needs_backend, input.
  std::array<int, 6> troubles;
};

/// In the order of Dialect.
constexpr std::array<ExitStatuses, 4> exit_statuses = {{
    {1, 1, {0, 2, 2, 2, 2, 2}},
    {1, 1, {0, 1, 1, 2, 1, 3}},
    {200, 200, {0, 64, 70, 70, 65, 65}},
    {1, 255, {0, 255, 2, 2, 2, 2}},
}};

}  // namespace

Invocation::Invocation(std::string path, std::span<const std::string> words)
    : program(std::move(path)), arguments(words) {
  const std::string name = to_lower(Path(program).stem().string());
  if (name == "sim6502" || name == "sim6502testrunner") dialect = Dialect::sim6502;
  if (name == "6502_tester") dialect = Dialect::scenario_tester;
}

int Invocation::complain(std::span<const Diagnostic> diagnostics) const {
  if (diagnostics.empty()) return 0;
  const report::Console errors(stderr);
  const auto headline = dialect == Dialect::sim6502 ? report::Headline::sim6502 : report::Headline::own;
  std::optional<Trouble> first_in_rank;
  std::size_t error_count = 0;
  for (const Diagnostic& diagnostic : diagnostics) {
    errors.write(report::render(diagnostic, headline, errors) + (diagnostic.span.file != nullptr ? "\n" : ""));
    if (diagnostic.trouble == Trouble::warning) continue;
    ++error_count;
    first_in_rank = std::min(first_in_rank.value_or(diagnostic.trouble), diagnostic.trouble);
  }
  if (error_count > 1) {
    errors.write(format("{}{} errors; no test was run\n",
                        error_count >= Diagnostics::max_errors ? "Stopped after " : "", error_count));
  }
  return exit_statuses[static_cast<std::size_t>(dialect)]
      .troubles[static_cast<std::size_t>(first_in_rank.value_or(Trouble::warning))];
}

int Invocation::exit_status(const model::Totals& totals) const {
  const ExitStatuses& statuses = exit_statuses[static_cast<std::size_t>(dialect)];
  return totals.faulted > 0 ? statuses.fault : totals.failed > 0 ? statuses.failed_check : 0;
}

}  // namespace test65::cli
