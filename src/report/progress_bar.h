#pragma once

#include "model/results.h"

namespace test65::report {

/// Shows a long sweep, or mutants if no test is named, on the last line of standard error. It must come before the
/// sinks that print, since it erases that line for them. Null unless standard error is a terminal that can do so.
std::unique_ptr<model::ResultSink> make_progress_bar();

}  // namespace test65::report
