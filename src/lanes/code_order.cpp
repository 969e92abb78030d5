#include "lanes/code_order.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace test65::lanes {

/// Tarjan's strongly connected components of some of the nodes, each after those that it leads to.
class CodeOrder::Components {
 public:
  Components(const std::vector<Node>& nodes, const std::vector<std::uint32_t>& members) : nodes_(nodes) {
    for (const std::uint32_t member : members) lowest_[member] = unseen;
    for (const std::uint32_t member : members) search_from(member);
  }

  std::vector<std::vector<std::uint32_t>> found;

 private:
  static constexpr std::uint32_t unseen = 0;
  static constexpr std::uint32_t done = UINT32_MAX;

  struct Visit {
    std::uint32_t node = 0;
    std::uint32_t depth = 0;
    std::size_t next = 0;
  };

  /// Without recursion, since unrolled code makes long chains.
  void search_from(std::uint32_t root) {
    std::vector<Visit> visits;
    const auto begin = [&](std::uint32_t node) {
      open_.push_back(node);
      visits.push_back({node, lowest_[node] = static_cast<std::uint32_t>(open_.size())});
    };
    if (lowest_[root] == unseen) begin(root);
    while (!visits.empty()) {
      Visit& visit = visits.back();
      const std::vector<std::uint32_t>& successors = nodes_[visit.node].successors;
      if (visit.next == successors.size()) {
        if (lowest_[visit.node] == visit.depth) close(visit.depth);
        visits.pop_back();
      } else if (const auto next = lowest_.find(successors[visit.next]);
                 next != lowest_.end() && next->second == unseen) {
        begin(next->first);
      } else {
        if (next != lowest_.end()) lowest_[visit.node] = std::min(lowest_[visit.node], next->second);
        ++visit.next;
      }
    }
  }

  void close(std::uint32_t depth) {
    for (const std::uint32_t node : found.emplace_back(open_.begin() + depth - 1, open_.end())) lowest_[node] = done;
    open_.resize(depth - 1);
  }

  const std::vector<Node>& nodes_;
  std::unordered_map<std::uint32_t, std::uint32_t> lowest_;
  std::vector<std::uint32_t> open_;
};

std::uint32_t CodeOrder::node_at(std::uint16_t address) {
  const auto [known, is_new] = by_address_.try_emplace(address, nodes_.size());
  if (is_new) nodes_.emplace_back();
  return known->second;
}

bool CodeOrder::has_step(std::uint32_t source, std::uint32_t target) const {
  return std::ranges::count(nodes_[source].successors, target) > 0;
}

std::uint32_t CodeOrder::turn_after(std::uint16_t from, std::uint16_t to) {
  const std::uint32_t source = node_at(from);
  const std::uint32_t target = node_at(to);
  if (!has_step(source, target)) {
    nodes_[source].successors.push_back(target);
    has_news_ = true;
  }
  const Node& next = nodes_[target];
  // Until then, code is taken to run in the order of its addresses.
  if (next.rank == 0) return to > from ? 2U * to : 2U * from + 1;
  return next.rank > nodes_[source].rank ? 2 * next.rank : 2 * next.last_rank + 1;
}

/// A loop's head is the first of it that was reached. Without its head, what is left of a loop is ordered likewise.
void CodeOrder::order(const std::vector<std::uint32_t>& members, std::uint32_t& rank) {
  std::vector<std::vector<std::uint32_t>> components = Components(nodes_, members).found;
  std::ranges::reverse(components);
  for (std::vector<std::uint32_t>& component : components) {
    std::ranges::sort(component);
    Node& head = nodes_[component.front()];
    head.rank = ++rank;
    if (component.size() > 1) order({component.begin() + 1, component.end()}, rank);
    head.last_rank = rank;
  }
}

bool CodeOrder::update() {
  if (!std::exchange(has_news_, false)) return false;
  std::vector<std::uint32_t> all(nodes_.size());
  std::iota(all.begin(), all.end(), 0);
  std::uint32_t rank = 0;
  order(all, rank);
  return true;
}

}  // namespace test65::lanes
