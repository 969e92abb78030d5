#pragma once

// The file of `--json`, as docs/results.md describes it. Every release must go on reading every earlier version.

#include "model/stored_run.h"
#include "report/terminal.h"

namespace test65::report {

/// Asked once the run is over. Empty if the run measures nothing.
using MeasuredSource = std::function<const model::MeasuredCode&()>;

/// Writes the file when the run ends, and throws FileError then if it cannot. The Plan's tests must be numbered.
std::unique_ptr<model::ResultSink> make_results_file(Path path, model::RunIdentity identity, const model::Plan& plan,
                                                     RerunCommand rerun, MeasuredSource measured);

/// Throws FileError.
model::StoredRun read_results_file(const Path& path);

}  // namespace test65::report
