#pragma once

#include "model/insight.h"

namespace test65::insight {

/// Adds up the instructions by line and by routine.
model::Insight summarize(const model::MeasuredCode& code);

}  // namespace test65::insight
