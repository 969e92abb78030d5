#pragma once

// Command lines for a user to paste into a shell.

#include "cli/run_options.h"

namespace test65::cli {

/// The selection as options, each after a blank.
std::string selection_options(const model::Selection& selection);

Diagnostic nothing_selected(const Invocation& invocation, const RunCommand& command);

/// Runs that test again or, with shared state, all that it depends on.
std::string rerun_command(const Invocation& invocation, const RunCommand& command, const model::TestResult& result);

}  // namespace test65::cli
