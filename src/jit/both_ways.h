#pragma once

// Where a branch skips a few instructions about as often as not, the host would keep mispredicting it. It is quicker
// to go both ways, and then select the results of the right one.

#include <optional>
#include <span>

#include "jit/flow_graph.h"
#include "jit/metering.h"

namespace test65::jit {

/// For a branch that `cpu` has just executed. Translates all up to where its paths meet, and returns the way on from
/// there. Absent, with nothing done, if that is impossible or would not pay.
std::optional<Successor> go_both_ways(std::span<const Node> nodes, std::size_t branch, TranslatingCore& cpu,
                                      Metering& metering, const cpu::State& state, const History& history);

}  // namespace test65::jit
