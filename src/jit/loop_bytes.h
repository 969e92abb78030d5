#pragma once

// Chooses the bytes of memory that a loop keeps in registers, by looking at its instructions' addressing modes. A poor
// choice costs only speed.

#include <optional>
#include <span>
#include <vector>

#include "jit/flow_graph.h"

namespace test65::jit {

/// Where the two bytes of an address that an instruction works out at run time are.
struct Pointer {
  std::uint16_t low = 0;
  std::uint16_t high = 0;
  bool is_read_through = false;
};

/// Such a pointer is in zero page or is an operand that changes. Absent if there is none, or its own place can change.
std::optional<Pointer> pointer_of(const Node& node, const cpu::State& state, const History& history);

struct LoopBytes {
  /// Those that the loop writes.
  std::vector<std::uint16_t> changing;
  std::vector<std::uint16_t> steady;
  /// Of which at least the high byte is steady.
  std::vector<Pointer> pointers;
};

LoopBytes choose_loop_bytes(std::span<const Node> nodes, std::size_t head, const cpu::State& state,
                            const History& history);

}  // namespace test65::jit
