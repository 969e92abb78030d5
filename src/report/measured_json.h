#pragma once

// The `measured` key of a results file.

#include "model/insight.h"
#include "report/json_field.h"

namespace test65::report {

std::string measured_json(const model::MeasuredCode& code);

/// Throws FileError if it is damaged.
model::MeasuredCode read_measured(const Field& field);

}  // namespace test65::report
