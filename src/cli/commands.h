#pragma once

// Each returns the exit status.

#include "cli/options.h"

namespace test65::cli {

int run_tests(Dialect dialect, const std::string& program_path, RunCommand command);
int exec_program(const ExecCommand& command);

/// Prints the diagnostics on standard error. 0 if all are warnings.
int complain(Dialect dialect, std::span<const Diagnostic> diagnostics);
int complain(Dialect dialect, const Diagnostic& diagnostic);

/// Absent if the engine can run here.
std::optional<Diagnostic> check_engine(const machine::EngineSettings& engine);

}  // namespace test65::cli
