#pragma once

#include <span>
#include <string>

#include "jit/flow_graph.h"
#include "jit/ir.h"

namespace test65::jit {

/// The instructions of a region, as they are in memory now.
std::string listing(std::span<const Node> nodes, const cpu::State& state);

/// Its live operations.
std::string listing(const Region& region);

}  // namespace test65::jit
