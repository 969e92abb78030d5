#include <algorithm>

#include "base/format.h"
#include "cli/commands.h"
#include "report/excerpt.h"

namespace test65::cli {
namespace {

int exit_status(Dialect dialect, Trouble trouble) {
  if (dialect == Dialect::test65) return 2;
  return trouble == Trouble::syntax ? 2 : trouble == Trouble::input ? 3 : 1;
}

}  // namespace

int complain(Dialect dialect, std::span<const Diagnostic> diagnostics) {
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
  return first_in_rank ? exit_status(dialect, *first_in_rank) : 0;
}

int complain(Dialect dialect, const Diagnostic& diagnostic) { return complain(dialect, {&diagnostic, 1}); }

std::optional<Diagnostic> check_engine(const machine::EngineSettings& engine) {
  if (engine.kind != machine::EngineKind::jit || machine::jit_is_available()) return std::nullopt;
  return Diagnostic{
      .trouble = Trouble::usage,
      .message = "`--engine jit` cannot be used: this build has no JIT, or the system refuses executable memory",
      .help = "without the option, test65 interprets"};
}

}  // namespace test65::cli
