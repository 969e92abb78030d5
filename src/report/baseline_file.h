#pragma once

// The file of `--save-baseline`, as docs/baselines.md describes it. Every release must go on reading every earlier
// version.

#include "base/files.h"
#include "model/baseline.h"

namespace test65::report {

/// Both throw FileError.
model::Baseline read_baseline_file(const Path& path);
void write_baseline_file(const Path& path, const model::Baseline& baseline);

}  // namespace test65::report
