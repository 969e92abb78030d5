#pragma once

// Finds the loops of a flow graph.

#include <span>
#include <vector>

#include "jit/flow_graph.h"

namespace test65::jit {

/// Puts the nodes in an order in which only loops lead backwards, and likely successors come straight after their
/// nodes. Sets `loop`, `outer_loop` and `rarity`. A loop is entered only at its head: edges that would spoil that are
/// made to leave the region.
void order_by_loops(std::vector<Node>& nodes);

bool is_in_loop(std::span<const Node> nodes, std::size_t node, std::size_t head);

}  // namespace test65::jit
