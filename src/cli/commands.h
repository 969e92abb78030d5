#pragma once

// Each parses its arguments, which no longer hold the command's name, and returns the exit status. Each may throw a
// Message, a Diagnostic or a FileError instead.

#include "cli/dialect.h"

namespace test65::cli {

int run_command(Invocation& invocation);
int merge_command(Invocation& invocation);
int mutate_command(Invocation& invocation);
int exec_command(Invocation& invocation);
int diff_command(Invocation& invocation);
int trace_command(Invocation& invocation);
int symbols_command(Invocation& invocation);

}  // namespace test65::cli
