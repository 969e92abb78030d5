#pragma once

#include "model/results.h"

namespace test65::report {

/// One LCOV record for each source file.
std::string lcov_records(std::string_view test_name, const model::LineCoverage& coverage);

}  // namespace test65::report
