#pragma once

#include "run/runner.h"

namespace test65::cli {

/// From now on, Ctrl-C and SIGTERM interrupt this in place of ending the program. A second Ctrl-C does end it.
run::Cancellation& catch_signals();

/// If one was caught, ends the program by it, so that a shell or `make` stops too.
void pass_on_signal();

}  // namespace test65::cli
