#pragma once

// Puts what the machines measured into the terms of their programs.

#include "insight/code_map.h"
#include "model/results.h"

namespace test65::insight {

/// `map` must have been made from `measured`.
model::MeasuredCode measured_code(const CodeMap& map, const Measurements& measured, Detail detail);

/// Of every program that a test of the plan loads, whether or not that test ran.
model::MeasuredCode measured_code(const model::Plan& plan, const model::PlanMeasurements& measurements);

}  // namespace test65::insight
