#include "jit/loops.h"

#include <algorithm>
#include <utility>

#include "jit/ir.h"

namespace test65::jit {
namespace {

std::uint16_t count_of(const std::vector<Node>& nodes) { return static_cast<std::uint16_t>(nodes.size()); }

struct Arc {
  std::uint16_t from = 0;
  Successor* successor = nullptr;
};

/// The edges into each node, in the order of the nodes that they come from.
class Predecessors {
 public:
  explicit Predecessors(std::vector<Node>& nodes) : ends_(nodes.size() + 1) {
    for (const Node& node : nodes) for_each_inner_successor(node, [&](const Successor& to) { ++ends_[to.node + 1U]; });
    std::uint16_t total = 0;
    for (std::uint16_t& end : ends_) total += std::exchange(end, total);
    arcs_.resize(total);
    for (std::uint16_t from = 0; from < count_of(nodes); ++from) {
      for_each_inner_successor(nodes[from], [&](Successor& to) { arcs_[ends_[to.node + 1U]++] = {from, &to}; });
    }
  }

  std::span<const Arc> of(std::size_t node) const {
    return std::span(arcs_).subspan(ends_[node], ends_[node + 1] - ends_[node]);
  }

 private:
  std::vector<std::uint16_t> ends_;
  std::vector<Arc> arcs_;
};

/// Calls `claim` for the node and those that lead to it, and goes no further where that returns false.
template <typename Claim>
void walk_back(const Predecessors& predecessors, std::uint16_t node, const Claim& claim) {
  if (!claim(node)) return;
  for (const Arc& arc : predecessors.of(node)) {
    if (arc.successor->is_inner()) walk_back(predecessors, arc.from, claim);
  }
}

/// A loop around the entry is better left to a region that begins at its head, where it and its inner loops nest.
void cut_loops_around_entry(std::vector<Node>& nodes) {
  const std::uint16_t entry = nodes[0].pc;
  std::vector<bool> leads_to_entry;
  for (Node& node : nodes) {
    for_each_inner_successor(node, [&](Successor& to) {
      if (node.is_called || nodes[to.node].is_called || node.pc < entry || to.pc >= entry) return;
      if (leads_to_entry.empty()) {
        leads_to_entry.resize(nodes.size());
        walk_back(Predecessors(nodes), 0,
                  [&](std::uint16_t at) { return !leads_to_entry[at] && (leads_to_entry[at] = true); });
      }
      if (leads_to_entry[to.node]) to.node = no_node;
    });
  }
}

/// `position` is nonzero for the nodes that have been seen.
void list_in_post_order(const std::vector<Node>& nodes, std::uint16_t index, std::vector<std::uint16_t>& position,
                        std::vector<std::uint16_t>& order) {
  if (std::exchange(position[index], 1) != 0) return;
  for_each_inner_successor(nodes[index],
                           [&](const Successor& to) { list_in_post_order(nodes, to.node, position, order); });
  order.push_back(index);
}

/// Drops the nodes that the entry does not lead to.
void sort_in_reverse_post_order(std::vector<Node>& nodes, std::uint16_t entry) {
  std::vector<std::uint16_t> position(nodes.size());
  std::vector<std::uint16_t> order;
  order.reserve(nodes.size());
  list_in_post_order(nodes, entry, position, order);
  std::vector<Node> sorted;
  sorted.reserve(order.size());
  std::ranges::reverse(order);
  for (const std::uint16_t index : order) {
    position[index] = count_of(sorted);
    sorted.push_back(nodes[index]);
  }
  for (Node& node : sorted) for_each_inner_successor(node, [&](Successor& to) { to.node = position[to.node]; });
  nodes = std::move(sorted);
}

/// An edge back to a node that can be bypassed makes no loop with a single way in.
void cut_irreducible_edges(const std::vector<Node>& nodes, const Predecessors& predecessors) {
  std::vector<std::uint16_t> dominator(nodes.size());
  const auto common = [&](std::uint16_t one, std::uint16_t other) {
    while (one != other) (one > other ? one : other) = dominator[std::max(one, other)];
    return one;
  };
  for (std::uint16_t node = 1; node < count_of(nodes); ++node) {
    dominator[node] = predecessors.of(node).front().from;
    for (const Arc& arc : predecessors.of(node)) {
      if (arc.from < node) dominator[node] = common(dominator[node], arc.from);
    }
  }
  for (std::uint16_t node = 0; node < count_of(nodes); ++node) {
    for (const Arc& arc : predecessors.of(node)) {
      if (arc.from >= node && common(arc.from, node) != node) arc.successor->node = no_node;
    }
  }
}

/// In `loop: ... INY, BNE loop, INC page, BNE loop`, the first branch closes a loop of its own, in which the page does
/// not change. Gives the rest another head, and returns the node that the region now begins with.
std::uint16_t separate_nested_loops(std::vector<Node>& nodes, const Predecessors& predecessors) {
  std::vector<Node> outer_heads;
  std::uint16_t entry = 0;
  for (std::uint16_t head = 0; head < count_of(nodes); ++head) {
    const std::span<const Arc> arcs = predecessors.of(head);
    const auto is_back = [&](const Arc& arc) { return arc.from >= head && arc.successor->is_inner(); };
    const auto inner = std::ranges::find_if(arcs, is_back);
    if (std::ranges::count_if(arcs, is_back) < 2 || inner->successor->share < 0.75F || inner->successor->share == 1)
      continue;
    const auto outer = static_cast<std::uint16_t>(nodes.size() + outer_heads.size());
    const Node& node = nodes[head];
    outer_heads.push_back(
        {.pc = node.pc, .decimal = node.decimal, .is_empty = true, .next = {{node.pc, node.decimal, head}}});
    for (const Arc& arc : arcs) {
      if (&arc != &*inner && arc.successor->is_inner()) arc.successor->node = outer;
    }
    if (head == 0) entry = outer;
  }
  nodes.insert(nodes.end(), outer_heads.begin(), outer_heads.end());
  return entry;
}

/// Inner loops first, since their heads come later.
void mark_loops(std::vector<Node>& nodes, const Predecessors& predecessors) {
  std::vector<std::uint16_t> walked_for(nodes.size(), no_node);
  for (auto head = static_cast<std::uint16_t>(nodes.size()); head-- > 0;) {
    const auto claim = [&](std::uint16_t index) {
      if (std::exchange(walked_for[index], head) == head) return false;
      Node& node = nodes[index];
      if (node.loop == no_node) node.loop = head;
      if (node.loop == index && index != head && node.outer_loop == no_node) node.outer_loop = head;
      return index != head;
    };
    for (const Arc& arc : predecessors.of(head)) {
      if (arc.from >= head && arc.successor->is_inner()) walk_back(predecessors, arc.from, claim);
    }
  }
}

/// Copies the body of each short, straight loop that goes round many times. That spreads the cost of looking at the
/// clock, and lets a carry stay in the host's flags. False if there is no such loop.
bool unroll(std::vector<Node>& nodes) {
  constexpr std::size_t unrolled_length = 16;
  constexpr std::size_t max_rounds = 4;
  const std::uint16_t count = count_of(nodes);
  for (std::uint16_t head = 0; head < count; ++head) {
    std::size_t last = head;
    const auto is_straight = [&](const Node& node) {
      return !node.taken && !node.other_opcode && node.next && node.next->node == last + 1 && !node.is_empty;
    };
    while (nodes[head].loop == head && is_straight(nodes[last]) && nodes[last + 1].loop == head) ++last;
    const Node& latch = nodes[last];
    if (!latch.taken || latch.taken->node != head || latch.taken->share < 0.95F || latch.other_opcode) continue;
    const std::size_t length = last + 1 - head;
    const std::size_t rounds = std::min(max_rounds, unrolled_length / length);
    for (std::size_t round = 1; round < rounds && nodes.size() + length <= max_region_instructions; ++round) {
      const std::size_t copy = nodes.size();
      for (std::size_t at = 0; at < length; ++at) {
        nodes.push_back(nodes[head + at]);
        if (at + 1 < length) nodes.back().next->node = static_cast<std::uint16_t>(copy + at + 1);
      }
      nodes[last].taken->node = static_cast<std::uint16_t>(copy);
    }
  }
  return nodes.size() > count;
}

void mark_rarity(std::vector<Node>& nodes, const Predecessors& predecessors) {
  for (std::size_t index = 1; index < nodes.size(); ++index) {
    unsigned rarity = 0xFF;
    for (const Arc& arc : predecessors.of(index)) {
      if (arc.from >= index) continue;
      const Node& from = nodes[arc.from];
      const bool is_turn =
          arc.successor->is_unlikely() && (from.loop == no_node || is_in_loop(nodes, index, from.loop));
      rarity = std::min(rarity, from.rarity + (is_turn ? 1U : 0U));
    }
    nodes[index].rarity = static_cast<std::uint8_t>(rarity);
  }
}

}  // namespace

bool is_in_loop(std::span<const Node> nodes, std::size_t node, std::size_t head) {
  std::uint16_t loop = nodes[node].loop;
  while (loop != no_node && loop != head) loop = nodes[loop].outer_loop;
  return loop == head;
}

void order_by_loops(std::vector<Node>& nodes) {
  cut_loops_around_entry(nodes);
  sort_in_reverse_post_order(nodes, 0);
  Predecessors predecessors(nodes);
  cut_irreducible_edges(nodes, predecessors);
  const std::size_t count = nodes.size();
  const std::uint16_t entry = separate_nested_loops(nodes, predecessors);
  if (nodes.size() > count) {
    sort_in_reverse_post_order(nodes, entry);
    predecessors = Predecessors(nodes);
  }
  mark_loops(nodes, predecessors);
  if (unroll(nodes)) {
    sort_in_reverse_post_order(nodes, 0);
    predecessors = Predecessors(nodes);
    for (Node& node : nodes) node.loop = node.outer_loop = no_node;
    mark_loops(nodes, predecessors);
  }
  mark_rarity(nodes, predecessors);
}

}  // namespace test65::jit
