#pragma once

#include "model/insight.h"

namespace test65::insight {

/// Marks the recursive calls, and works out each routine's inclusive cycles without counting those twice.
void add_inclusive_cycles(model::Insight& insight);

}  // namespace test65::insight
