#include "jit/flow_graph.h"

#include <algorithm>
#include <unordered_map>

#include "cpu/instructions.h"
#include "jit/loops.h"

namespace test65::jit {
namespace {

using cpu::Mode;
using cpu::Op;

constexpr std::size_t max_call_depth = 6;

/// A branch is followed only if it has gone that way this share of the times that make an address hot,
constexpr unsigned warm_divisor = 16;
/// and a run of the region has this chance of going there.
constexpr float least_chance = 0.125F;
/// Or if it only skips this many bytes, as it does around the carry into a high byte.
constexpr unsigned short_skip = 3;

/// Fewer runs of a branch say little about the next.
constexpr std::uint64_t telling_runs = 8;

struct Place {
  std::uint16_t pc = 0;
  /// Index of the innermost inlined call; 0 outside any.
  std::uint16_t call = 0;
  std::uint8_t opcode_number = 0;
  bool decimal = false;
  /// D at the last PHP: the guess for what PLP restores.
  bool pushed_decimal = false;
  /// That a run of the region gets here, by the first path that was found.
  float chance = 1;

  Place at(unsigned address) const {
    return {static_cast<std::uint16_t>(address), call, 0, decimal, pushed_decimal, chance};
  }
  std::uint64_t key() const {
    return pc | std::uint64_t{call} << 16 | std::uint64_t{opcode_number} << 32 | std::uint64_t{decimal} << 40 |
           std::uint64_t{pushed_decimal} << 41;
  }
};

struct Call {
  std::uint16_t caller = 0;
  std::uint16_t target = 0;
  std::uint16_t returns_to = 0;

  bool operator==(const Call&) const = default;
};

class Explorer {
 public:
  explicit Explorer(const FlowRules& rules) : rules_(rules), state_(rules.state) {}

  /// Breadth first, so that what is cut off by the size limit is far from the entry.
  std::vector<Node> explore() {
    if ((state_.traps[state_.pc] & cpu::trap::pause) == 0) add({.pc = state_.pc, .decimal = state_.decimal});
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
      Node node = nodes_[index];
      connect(node, Place(places_[index]));
      nodes_[index] = node;
    }
    return std::move(nodes_);
  }

 private:
  const cpu::Instruction& row_of(std::uint8_t opcode) const { return cpu::opcode_table(state_.variant)[opcode]; }

  bool can_compile(std::uint16_t pc, const cpu::Instruction& row) const {
    const unsigned last = pc + row.length() - 1;
    if (last >= cpu::address_count || row.op == Op::brk || cpu::halts(row.op)) return false;
    for (unsigned address = pc; address <= last; ++address) {
      if ((rules_.history.marks[address] & cpu::trap::fetch) == cpu::trap::fetch) return false;
    }
    return state_.bank_at(pc) != cpu::device_bank &&
           state_.bank_at(static_cast<std::uint16_t>(last)) != cpu::device_bank;
  }

  /// Absent if there is no such opcode, or none that can be compiled.
  std::optional<std::uint8_t> opcode_at(Place& place) const {
    if (!rules_.history.is_volatile(state_, place.pc)) {
      if (!can_compile(place.pc, state_.instruction_at(place.pc))) return std::nullopt;
      return state_.visible(place.pc);
    }
    rules_.history.learn_opcode(place.pc, state_.visible(place.pc));
    const std::vector<std::uint8_t>& seen = rules_.history.opcodes[place.pc];
    for (; place.opcode_number < seen.size(); ++place.opcode_number) {
      if (can_compile(place.pc, row_of(seen[place.opcode_number]))) return seen[place.opcode_number];
    }
    return std::nullopt;
  }

  std::uint16_t add(Place place) {
    const std::uint64_t key = place.key();
    const std::optional<std::uint8_t> opcode = opcode_at(place);
    if (!opcode) return no_node;
    const auto index = static_cast<std::uint16_t>(nodes_.size());
    nodes_.push_back({place.pc, place.decimal, *opcode, rules_.history.is_volatile(state_, place.pc), place.call != 0});
    places_.push_back(place);
    index_.emplace(key, index);
    return index;
  }

  Successor reach(const Place& place, bool worth_following = true) {
    Successor successor{place.pc, place.decimal};
    if (rules_.history.has(place.pc, mark::pause)) return successor;
    if (const auto known = index_.find(place.key()); known != index_.end()) {
      successor.node = known->second;
    } else if (worth_following && nodes_.size() < rules_.max_instructions &&
               !rules_.prefers_link(place.pc, place.decimal)) {
      successor.node = add(place);
    }
    return successor;
  }

  Successor reach_by_branch(Place place, std::uint64_t times, float share, bool is_cheap, bool closes_loop) {
    // A loop goes both ways in the end.
    if (!closes_loop) place.chance *= share;
    if (rules_.heat.threshold > 0) times = std::max<std::uint64_t>(times, rules_.heat.arrivals[place.pc]);
    const bool is_warm = times > rules_.heat.threshold / warm_divisor && place.chance >= least_chance;
    Successor successor = reach(place, rules_.is_draft || is_warm || is_cheap);
    successor.share = share;
    return successor;
  }

  /// Absent if the byte may change.
  std::optional<std::uint8_t> operand(const Place& place, unsigned offset) const {
    const auto address = static_cast<std::uint16_t>(place.pc + offset);
    if (rules_.history.is_volatile(state_, address)) return std::nullopt;
    return state_.visible(address);
  }

  bool is_stuck(const Place& place, std::uint16_t target) const {
    return target == place.pc && state_.pauses_when_stuck;
  }

  Successor enter_call(const Place& place, std::uint16_t target) {
    if (rules_.is_large_routine(target)) return {target, place.decimal};
    std::size_t depth = 0;
    for (std::uint16_t call = place.call; call != 0; call = calls_[call].caller) {
      if (calls_[call].target == target || ++depth == max_call_depth) return {target, place.decimal};
    }
    const Call call{place.call, target, static_cast<std::uint16_t>(place.pc + 3)};
    Place inside = place.at(target);
    inside.call = static_cast<std::uint16_t>(std::find(calls_.begin() + 1, calls_.end(), call) - calls_.begin());
    if (inside.call == calls_.size()) calls_.push_back(call);
    return reach(inside);
  }

  void connect_jump(Node& node, const Place& place, const cpu::Instruction& row) {
    if (row.op == Op::rts && place.call != 0) {
      Place back = place.at(calls_[place.call].returns_to);
      back.call = calls_[place.call].caller;
      node.next = reach(back);
    }
    if (row.mode != Mode::abs) return;
    const auto low = operand(place, 1);
    const auto high = operand(place, 2);
    if (!low || !high) return;
    const auto target = static_cast<std::uint16_t>(*low | *high << 8);
    if (row.op == Op::jsr) {
      node.next = enter_call(place, target);
    } else if (!is_stuck(place, target)) {
      node.next = reach(place.at(target));
    }
  }

  void connect_branch(Node& node, const Place& place, const cpu::Instruction& row) {
    const Place after = place.at(place.pc + row.length());
    const auto offset = operand(place, row.length() - 1);
    const std::uint16_t target = cpu::branch_target(after.pc, offset.value_or(0));
    const std::uint64_t runs = rules_.heat.branch_counts.get()[cpu::Heat::runs_of(place.pc)];
    const std::uint64_t jumps = rules_.heat.branch_counts.get()[cpu::Heat::jumps_of(place.pc)];
    node.is_profiled = runs >= telling_runs;
    const bool closes_loop = target <= place.pc;
    const float guess = closes_loop ? 0.9F : 0.5F;
    const float share = node.is_profiled ? static_cast<float>(jumps) / static_cast<float>(runs) : guess;
    const bool skips_little =
        offset && *offset <= short_skip && !cpu::transfers_control(state_.instruction_at(after.pc).op);
    if (row.op != Op::bra) node.next = reach_by_branch(after, runs - jumps, 1 - share, skips_little, closes_loop);
    if (offset && !is_stuck(place, target))
      node.taken = reach_by_branch(place.at(target), jumps, share, false, closes_loop);
  }

  void connect(Node& node, const Place& place) {
    const cpu::Instruction& row = row_of(node.opcode);
    Place after = place.at(place.pc + row.length());
    if (node.is_volatile) {
      Place other = place;
      ++other.opcode_number;
      node.other_opcode = reach(other);
      node.other_opcode->share = 0.5F;
    }
    if (cpu::is_branch(row.op)) {
      connect_branch(node, place, row);
    } else if (cpu::transfers_control(row.op)) {
      connect_jump(node, place, row);
    } else {
      if (row.op == Op::sed || row.op == Op::cld) after.decimal = row.op == Op::sed;
      if (row.op == Op::php) after.pushed_decimal = place.decimal;
      if (row.op == Op::plp) after.decimal = std::exchange(after.pushed_decimal, false);
      node.next = reach(after);
    }
  }

  const FlowRules& rules_;
  const cpu::State& state_;
  std::vector<Node> nodes_;
  std::vector<Place> places_;
  std::unordered_map<std::uint64_t, std::uint16_t> index_;
  std::vector<Call> calls_{Call{}};
};

}  // namespace

std::vector<Node> find_flow(const FlowRules& rules) {
  std::vector<Node> nodes = Explorer(rules).explore();
  if (!nodes.empty()) order_by_loops(nodes);
  return nodes;
}

}  // namespace test65::jit
