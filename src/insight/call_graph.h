#pragma once

#include <set>

#include "model/insight.h"

namespace test65::insight {

/// From one routine to another with no call: by a jump, a branch or running off its end.
using Jumps = std::set<std::pair<std::size_t, std::size_t>>;

/// Marks the recursive calls, and works out each routine's inclusive cycles without counting those twice.
void add_inclusive_cycles(model::Insight& insight, const Jumps& jumps);

}  // namespace test65::insight
