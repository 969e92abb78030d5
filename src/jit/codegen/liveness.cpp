#include "jit/codegen/liveness.h"

#include <algorithm>

namespace test65::jit::codegen {
namespace {

/// More than any distance within a region.
constexpr std::size_t far = 0x10000;

}  // namespace

Liveness::Liveness(const Region& region)
    : region_(region),
      block_of_(region.operations.size()),
      live_in_(region.blocks.size()),
      latest_use_(region.operations.size()) {
  uses_.reserve(2 * region.operations.size());
  note_edges();
  for (std::size_t at = 0; at < region.operations.size(); ++at) {
    if (region.operations[at].live) note_uses(at);
  }
}

void Liveness::note_edges() {
  const auto count = static_cast<std::uint16_t>(region_.blocks.size());
  for (std::uint16_t block = 0; block < count; ++block) {
    for (std::size_t at = region_.blocks[block].begin; at < region_.blocks[block].end; ++at) {
      block_of_[at] = block;
      if (region_.operations[at].edge == no_edge) continue;
      const Edge& edge = region_.edges[region_.operations[at].edge];
      if (edge.is_inner()) arcs_.emplace_back(edge.block, block);
      if (edge.kind != Edge::Kind::loop) continue;
      std::erase_if(loops_, [&](const Loop& loop) { return loop.head == edge.block; });
      loops_.push_back({edge.block, region_.blocks[edge.block].begin, at});
    }
  }
  std::ranges::sort(arcs_);
  std::ranges::sort(loops_, {}, &Loop::head);
}

void Liveness::note_uses(std::size_t at) {
  const Operation& operation = region_.operations[at];
  const auto need_here = [&](std::size_t value) { need(value, block_of_[at]); };
  const auto use_here = [&](std::size_t value) {
    need_here(value);
    const auto number = static_cast<std::uint16_t>(uses_.size());
    uses_.push_back({static_cast<std::uint16_t>(at), std::exchange(latest_use_[value], number)});
  };
  for_each_operand(operation, use_here);
  if (operation.edge == no_edge) return;
  const Edge& edge = region_.edges[operation.edge];
  if (edge.kind == Edge::Kind::loop) for_each_leaving(edge, need_here);
  if (edge.is_unlikely) {
    for_each_passed(edge, need_here);
  } else if (edge.is_inner()) {
    for_each_argument(region_, edge, [&](std::size_t, const Argument& argument) {
      for_each_result({&argument.value, 1}, use_here);
    });
  } else {
    for_each_leaving(edge, use_here);
  }
}

void Liveness::need(std::size_t value, std::size_t block) {
  if (block_of_[value] == block) return;
  std::vector<std::uint16_t>& live = live_in_[block];
  if (std::ranges::find(live, value) != live.end()) return;
  if (live.empty()) live.reserve(16);
  live.push_back(static_cast<std::uint16_t>(value));
  for (auto arc = std::ranges::lower_bound(arcs_, block, {}, &decltype(arcs_)::value_type::first);
       arc != arcs_.end() && arc->first == block; ++arc) {
    need(value, arc->second);
  }
}

bool Liveness::is_loop_head(std::size_t block) const { return std::ranges::count(loops_, block, &Loop::head) > 0; }

bool Liveness::is_used_in_loop(std::size_t value, std::size_t head) const {
  const Loop& loop = *std::ranges::find(loops_, head, &Loop::head);
  for (std::size_t use = latest_use_[value]; use != 0; use = uses_[use].earlier) {
    const std::size_t at = uses_[use].at;
    if (at >= loop.begin && at <= loop.last && rarity_at(at) <= rarity_at(loop.begin)) return true;
  }
  return false;
}

std::size_t Liveness::distance_to_use(std::size_t value, std::size_t from) const {
  Loop around{0, 0, far};
  for (const Loop& loop : loops_) {
    if (loop.begin <= from && from <= loop.last) around = loop;
  }
  std::size_t nearest = 4 * far;
  for (std::size_t use = latest_use_[value]; use != 0; use = uses_[use].earlier) {
    const std::size_t at = uses_[use].at;
    if (at < from && (at < around.begin || value >= around.begin)) break;
    const std::size_t ahead = at >= from ? at - from : around.last - from + at - around.begin;
    nearest = std::min(nearest, ahead + (at > around.last ? 2 * far : 0) + (rarity_at(at) > rarity_at(from) ? far : 0));
  }
  return nearest;
}

}  // namespace test65::jit::codegen
