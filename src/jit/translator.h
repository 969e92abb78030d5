#pragma once

#include <span>

#include "jit/flow_graph.h"
#include "jit/ir.h"

namespace test65::jit {

/// The IR for a flow graph. What it relies on is added to `assumptions`, whose banks it checks on entry. A draft counts
/// which way its branches go.
Region translate(std::span<const Node> nodes, const cpu::State& state, const History& history, Assumptions& assumptions,
                 bool is_draft);

}  // namespace test65::jit
