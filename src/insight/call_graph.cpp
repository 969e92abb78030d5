#include "insight/call_graph.h"

#include <algorithm>

namespace test65::insight {
namespace {

using Edges = std::vector<std::vector<std::size_t>>;

/// The routines that `start` leads to and that are not yet `seen`, each after those that it leads to.
std::vector<std::size_t> visit(const Edges& edges, std::size_t start, std::vector<bool>& seen) {
  std::vector<std::size_t> finished;
  if (seen[start]) return finished;
  seen[start] = true;
  for (std::vector<std::pair<std::size_t, std::size_t>> open = {{start, 0}}; !open.empty();) {
    auto& [routine, done] = open.back();
    if (done == edges[routine].size()) {
      finished.push_back(routine);
      open.pop_back();
    } else if (const std::size_t next = edges[routine][done++]; !seen[next]) {
      seen[next] = true;
      open.emplace_back(next, 0);
    }
  }
  return finished;
}

/// For each routine, one that stands for all those that it can both call and be called by. This is Kosaraju's method.
std::vector<std::size_t> find_rings(const model::Insight& insight, Jumps edges) {
  const std::size_t count = insight.routines.size();
  Edges callees(count);
  Edges callers(count);
  for (const model::Insight::Call& call : insight.calls) edges.emplace(call.caller, call.callee);
  for (const auto& [from, to] : edges) {
    callees[from].push_back(to);
    callers[to].push_back(from);
  }
  std::vector<std::size_t> order;
  std::vector<bool> seen(count);
  for (std::size_t routine = 0; routine < count; ++routine)
    std::ranges::copy(visit(callees, routine, seen), std::back_inserter(order));
  std::ranges::reverse(order);
  seen.assign(count, false);
  std::vector<std::size_t> rings(count);
  for (const std::size_t leader : order) {
    for (const std::size_t member : visit(callers, leader, seen)) rings[member] = leader;
  }
  return rings;
}

}  // namespace

void add_inclusive_cycles(model::Insight& insight, const Jumps& jumps) {
  const std::vector<std::size_t> rings = find_rings(insight, jumps);
  std::vector<std::uint64_t> spent(rings.size());
  std::vector<std::uint64_t> waited_for(rings.size());
  for (std::size_t routine = 0; routine < rings.size(); ++routine)
    spent[rings[routine]] += insight.routines[routine].exclusive.cycles;
  for (model::Insight::Call& call : insight.calls) {
    call.is_recursive = rings[call.caller] == rings[call.callee];
    if (call.is_recursive) continue;
    spent[rings[call.caller]] += call.cycles;
    waited_for[rings[call.callee]] += call.cycles;
  }
  // The first misses the routines that it jumps to, and the second the calls that tests make.
  for (std::size_t routine = 0; routine < rings.size(); ++routine) {
    insight.routines[routine].inclusive_cycles =
        std::min(std::max(spent[rings[routine]], waited_for[rings[routine]]), insight.total.cycles);
  }
}

}  // namespace test65::insight
