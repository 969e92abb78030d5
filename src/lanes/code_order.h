#pragma once

// Decides which of several paths goes on first, so that they meet again as soon as they can. A path waits where others
// may yet arrive: after the two sides of a branch, at the end of a round, and after a loop.

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace test65::lanes {

class CodeOrder {
 public:
  /// Notes the step, and returns the path's turn: the lowest goes first.
  std::uint32_t turn_after(std::uint16_t from, std::uint16_t to);

  static bool starts_round(std::uint32_t turn) { return turn % 2 == 1; }

  bool has_seen(std::uint16_t from, std::uint16_t to) { return has_step(node_at(from), node_at(to)); }

  /// Works out the order from the steps so far. False if none were new.
  bool update();

 private:
  struct Node {
    std::vector<std::uint32_t> successors{};
    /// Zero until it has been ordered.
    std::uint32_t rank = 0;
    /// For the head of a loop, that of its last instruction.
    std::uint32_t last_rank = 0;
  };
  class Components;

  std::uint32_t node_at(std::uint16_t address);
  bool has_step(std::uint32_t source, std::uint32_t target) const;
  void order(const std::vector<std::uint32_t>& members, std::uint32_t& rank);

  /// In the order that they were first reached.
  std::vector<Node> nodes_;
  std::unordered_map<std::uint16_t, std::uint32_t> by_address_;
  bool has_news_ = false;
};

}  // namespace test65::lanes
