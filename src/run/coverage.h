#pragma once

#include <span>

#include "model/results.h"

namespace test65::run {

/// Every line that put bytes into one of the named segments, data included, with how often an instruction began at
/// the first byte of one of its runs.
model::LineCoverage cover_lines(const model::Plan& plan, const model::PlanMeasurements& measurements,
                                std::span<const std::string> segments);

}  // namespace test65::run
