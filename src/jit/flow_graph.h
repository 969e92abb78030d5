#pragma once

// Chooses the instructions of a region. It follows branches and jumps, and goes into subroutines and back.

#include <functional>
#include <optional>
#include <vector>

#include "cpu/interpreter.h"
#include "jit/history.h"

namespace test65::jit {

constexpr std::uint16_t no_node = 0xFFFF;

/// Where control goes next: a node of the graph or, if it has none for that place, out of the region.
struct Successor {
  bool is_inner() const { return node != no_node; }
  bool is_unlikely() const { return share < 0.125F; }

  std::uint16_t pc = 0;
  bool decimal = false;
  std::uint16_t node = no_node;
  /// How much of the time control goes this way.
  float share = 1;
};

/// One instruction. It has a node for each caller, decimal flag and opcode that it is reached with.
struct Node {
  std::uint16_t pc = 0;
  bool decimal = false;
  std::uint8_t opcode = 0;
  /// The opcode may have changed, and must be checked.
  bool is_volatile = false;
  /// It is inside an inlined subroutine.
  bool is_called = false;
  /// The shares of a branch were counted, and are not guesses.
  bool is_profiled = false;
  /// No instruction, but the head of an outer loop that begins at the same place as an inner one.
  bool is_empty = false;
  /// How many unlikely turns it takes to get here, not counting those that end a loop.
  std::uint8_t rarity = 0;
  /// The head of the innermost loop that holds this node, which may be the node itself.
  std::uint16_t loop = no_node;
  /// For the head of a loop, that of the loop around it.
  std::uint16_t outer_loop = no_node;
  /// After the instruction, or at the target of its jump. Where that is computed, this is a guess or absent.
  std::optional<Successor> next{};
  std::optional<Successor> taken{};
  /// The node for another opcode that has been seen at this address.
  std::optional<Successor> other_opcode{};
};

/// The likeliest comes last.
template <typename AnyNode, typename Visit>
void for_each_inner_successor(AnyNode& node, Visit visit) {
  const bool jumps_mostly = node.taken && node.next && node.next->is_unlikely();
  for (auto* successor :
       {&node.other_opcode, jumps_mostly ? &node.next : &node.taken, jumps_mostly ? &node.taken : &node.next}) {
    if (successor->has_value() && (*successor)->is_inner()) visit(**successor);
  }
}

struct FlowRules {
  const cpu::State& state;
  const cpu::Heat& heat;
  History& history;
  /// Whether to link to code that is already compiled at a place, rather than compile it again.
  std::function<bool(std::uint16_t pc, bool decimal)> prefers_link;
  /// Whether to link to a subroutine even if it has not been compiled.
  std::function<bool(std::uint16_t pc)> is_large_routine;
  std::size_t max_instructions;
  /// Whether to follow branches that have not been seen to go that way.
  bool is_draft = false;
};

/// The nodes reached from the State's PC, as `order_by_loops` leaves them. Empty if the first instruction cannot be
/// compiled.
std::vector<Node> find_flow(const FlowRules& rules);

}  // namespace test65::jit
