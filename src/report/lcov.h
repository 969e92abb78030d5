#pragma once

#include "model/insight.h"
#include "model/results.h"

namespace test65::report {

/// One LCOV record for each source file.
std::string lcov_records(std::string_view test_name, const model::LineCoverage& coverage);

/// Lines, branches and functions of each source that coverage counts.
std::string lcov_text(const model::Insight& insight);

}  // namespace test65::report
