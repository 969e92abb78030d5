#pragma once

// Chooses the instructions of a region. It follows branches and jumps, and goes into subroutines and back.

#include <functional>
#include <optional>
#include <vector>

#include "cpu/interpreter.h"
#include "jit/history.h"

namespace test65::jit {

/// Where control goes next: a node of the graph or, if it has none for that place, out of the region.
struct Successor {
  static constexpr std::uint16_t outside = 0xFFFF;

  std::uint16_t pc = 0;
  bool decimal = false;
  std::uint16_t node = outside;
};

/// One instruction. It has a node for each caller, decimal flag and opcode that it is reached with.
struct Node {
  std::uint16_t pc = 0;
  bool decimal = false;
  std::uint8_t opcode = 0;
  /// The opcode may have changed, and must be checked.
  bool is_volatile = false;
  bool is_loop_head = false;
  std::uint16_t predecessors = 0;
  /// After the instruction, or at the target of its jump. Where that is computed, this is a guess or absent.
  std::optional<Successor> next{};
  std::optional<Successor> taken{};
  /// The node for another opcode that has been seen at this address.
  std::optional<Successor> other_opcode{};
};

struct FlowRules {
  const cpu::State& state;
  const cpu::Heat& heat;
  History& history;
  /// Whether to link to code that is already compiled at a place, rather than compile it again.
  std::function<bool(std::uint16_t pc, bool decimal)> prefers_link;
  std::size_t max_instructions;
};

/// The nodes reached from the State's PC, in an order in which only loops lead backwards. Empty if the first
/// instruction cannot be compiled.
std::vector<Node> find_flow(const FlowRules& rules);

}  // namespace test65::jit
