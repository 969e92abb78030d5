#pragma once

#include <span>
#include <string>

#include "base/diagnostic.h"
#include "model/results.h"

namespace test65::cli {

/// Whose command line, output and exit codes apply. The program's name decides; under the name 6502_tester, so does
/// whether there are arguments besides options.
enum class Dialect { test65, sim6502, scenario_tester, procedure_tester };

/// How the program was started.
struct Invocation {
  Invocation(std::string path, std::span<const std::string> words);

  /// Prints the diagnostics on standard error, and returns the exit status: 0 if all are warnings.
  int complain(std::span<const Diagnostic> diagnostics) const;
  int complain(const Diagnostic& diagnostic) const { return complain({&diagnostic, 1}); }

  int exit_status(const model::Totals& totals) const;

  std::string program;
  std::span<const std::string> arguments;
  Dialect dialect = Dialect::test65;
};

}  // namespace test65::cli
