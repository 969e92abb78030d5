#include "jit/ir.h"

namespace test65::jit {

// Loop edges pass every slot, since they may leave the region. So one pass from the bottom up is enough.
void remove_dead_code(Region& region) {
  std::vector<SlotMask> live_slots(region.blocks.size());
  for (std::size_t block = region.blocks.size(); block-- > 0;) {
    for (std::size_t at = region.blocks[block].end; at-- > region.blocks[block].begin;) {
      Operation& operation = region.operations[at];
      operation.live = operation.live || has_effect(operation.code);
      if (!operation.live) continue;
      if (operation.code == Code::slot) live_slots[block] |= static_cast<SlotMask>(1U << operation.number);
      if (operation.edge != no_edge) {
        Edge& edge = region.edges[operation.edge];
        if (edge.kind == Edge::Kind::forward) edge.needed = live_slots[edge.block];
      }
      for_each_use(region, operation, [&](Value value) { region.operations[value.operation()].live = true; });
    }
  }
}

}  // namespace test65::jit
