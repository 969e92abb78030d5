#include "jit/codegen/region_writer.h"

#include <algorithm>
#include <numeric>

namespace test65::jit::codegen {

RegionWriter::RegionWriter(asmjit::BaseAssembler& assembler, const Convention& convention, const Region& region)
    : assembler_(assembler),
      convention_(convention),
      region_(region),
      allocator_(*this, convention, region),
      labels_(region.blocks.size()) {
  for (asmjit::Label& label : labels_) label = assembler.newLabel();
  moves_.reserve(slot_count * region.edges.size());
}

bool RegionWriter::run() {
  std::vector<std::size_t> order(region_.blocks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t block) { return region_.blocks[block].rarity; });
  for (std::size_t at = 0; at < order.size(); ++at) write_block(order[at], at + 1 < order.size() ? order[at + 1] : 0);
  for (; !out_of_line_.empty(); out_of_line_.pop_front()) {
    assembler_.bind(out_of_line_.front().first);
    out_of_line_.front().second();
  }
  return !allocator_.is_out_of_spills();
}

void RegionWriter::write_block(std::size_t block, std::size_t next_block) {
  assembler_.bind(labels_[block]);
  allocator_.begin_block(block);
  const Block& range = region_.blocks[block];
  for (std::size_t at = range.begin + range.parameters; at + 1 < range.end; ++at) {
    const Operation& operation = region_.operations[at];
    if (!operation.live) continue;
    allocator_.begin_operation(at);
    if (operation.code == Code::branch) {
      write_branch(operation);
    } else {
      write(operation);
    }
    allocator_.end_operation();
  }
  allocator_.begin_operation(range.end - 1);
  const Edge& edge = region_.edges[region_.operations[range.end - 1].edge];
  if (edge.kind == Edge::Kind::forward && edge.block == next_block) {
    arrive(plan(edge));
  } else {
    depart(plan(edge));
  }
}

void RegionWriter::write_branch(const Operation& operation) {
  const Edge& edge = region_.edges[operation.edge];
  const Condition is_set = test(operation.arguments[0]);
  const Condition leaves = operation.number != 0 ? is_set : opposite(is_set);
  const Departure departure = plan(edge);
  const auto can_be_done_first = [&](const Move& move) {
    return !edge.is_unlikely &&
           (move.to.kind == Place::Kind::spill || allocator_.is_free(static_cast<Register>(move.to.number)));
  };
  if (edge.kind == Edge::Kind::forward && edge.cycles == 0 &&
      std::ranges::all_of(std::span(moves_).subspan(departure.arriving), can_be_done_first)) {
    arrive(departure);
    jump_if(leaves, labels_[edge.block]);
  } else {
    jump_if(leaves, out_of_line([this, departure] { depart(departure); }));
  }
}

asmjit::Label RegionWriter::out_of_line(std::function<void()> write_later) {
  return out_of_line_.emplace_back(assembler_.newLabel(), std::move(write_later)).first;
}

RegionWriter::Departure RegionWriter::plan(const Edge& edge) {
  // A loop edge looks at the clock before it moves anything.
  if (edge.kind == Edge::Kind::loop) allocator_.release_flags();
  Departure departure{&edge, moves_.size()};
  if (edge.is_inner()) allocator_.plan_arrival(edge, moves_);
  departure.leaving = moves_.size();
  const auto send_home = [&](Value value, Register home) {
    const Place place = allocator_.place_of(value);
    if (place != Place::in(home)) moves_.push_back({Place::in(home), place});
  };
  if (edge.can_leave()) {
    for (std::size_t slot = 0; slot < slot_count; ++slot) send_home(edge.slots[slot], convention_.slot_homes[slot]);
    send_home(edge.pc, convention_.pc_home);
  }
  departure.end = moves_.size();
  return departure;
}

/// Each move is made once its target is no longer another's source.
void RegionWriter::move_all(std::size_t begin, std::size_t end) {
  constexpr Place spare{Place::Kind::spill, 0};
  for (std::span<Move> left = std::span(moves_).subspan(begin, end - begin); !left.empty(); left = left.subspan(1)) {
    auto ready = std::ranges::find_if(
        left, [&](const Move& move) { return std::ranges::count(left, move.to, &Move::from) == 0; });
    if (ready == left.end()) {
      // Only cycles are left.
      ready = left.begin();
      move(spare, ready->to);
      for (Move& other : left) other.from = other.from == ready->to ? spare : other.from;
    }
    move(ready->to, ready->from);
    *ready = left.front();
  }
}

void RegionWriter::arrive(const Departure& departure) {
  move_all(departure.arriving, departure.leaving);
  const Edge& edge = *departure.edge;
  if (edge.kind == Edge::Kind::forward && edge.cycles != 0) add_cycles(edge.cycles);
}

void RegionWriter::go_out(const Departure& departure) {
  const Edge& edge = *departure.edge;
  move_all(departure.leaving, departure.end);
  if (edge.stack_step != 0) add_to(convention_.slot_homes[stack_slot], Type::byte, edge.stack_step);
  if (edge.pc_step != 0) add_to(convention_.pc_home, Type::word, edge.pc_step);
  leave(edge);
}

void RegionWriter::depart(const Departure& departure) {
  const Edge& edge = *departure.edge;
  if (!edge.is_inner()) {
    go_out(departure);
    return;
  }
  if (edge.kind == Edge::Kind::loop) {
    const Condition is_near_limit = add_cycles(edge.cycles);
    const asmjit::Label out = out_of_line([this, departure] { go_out(departure); });
    if (departure.arriving == departure.leaving) {
      jump_if(opposite(is_near_limit), labels_[edge.block]);
      jump(out);
      return;
    }
    jump_if(is_near_limit, out);
  }
  arrive(departure);
  jump(labels_[edge.block]);
}

}  // namespace test65::jit::codegen
