#pragma once

#include <memory>

#include "base/files.h"
#include "model/results.h"

namespace test65::report {

/// Writes the file when the run ends, and throws FileError then if it cannot.
std::unique_ptr<model::ResultSink> make_junit_report(Path path);

}  // namespace test65::report
