#include "jit/translator.h"

#include <cstddef>

#include "jit/both_ways.h"
#include "jit/checks.h"
#include "jit/junction.h"

namespace test65::jit {
namespace {

using cpu::Op;

/// Methods that return a bool say whether control can still reach what is emitted next.
class Translator {
 public:
  Translator(std::span<const Node> nodes, const cpu::State& state, const History& history, Assumptions& assumptions,
             bool is_draft)
      : nodes_(nodes),
        state_(state),
        history_(history),
        is_draft_(is_draft),
        cpu_(region_, state, history, assumptions),
        checks_(cpu_, state, history, assumptions),
        metering_(region_, cpu_, state),
        junctions_(region_, cpu_, assumptions),
        arrivals_(nodes.size()) {
    region_.operations.reserve(10 * nodes.size() + 32);
    region_.edges.reserve(nodes.size() + 4);
  }

  Region run() {
    cpu_.begin_block(0);
    cpu_.take_slots_as_parameters();
    bool is_open = checks_.check_banks(nodes_[0].pc);
    while (next_ < nodes_.size()) {
      current_ = next_++;
      // Folded branches can leave a node with no way in.
      if (!is_open && arrivals_[current_].empty()) continue;
      if (!is_open) junctions_.meet(arrivals_[current_], rarity_of(arrivals_[current_]));
      if (node().loop == current_) begin_loop();
      is_open = node().is_empty ? continue_at(*node().next) : translate();
    }
    return std::move(region_);
  }

 private:
  const Node& node() const { return nodes_[current_]; }
  std::uint8_t block_rarity() const { return region_.blocks.back().rarity; }

  static std::uint8_t rarity_of(std::span<const Arrival> arrivals) {
    return static_cast<std::uint8_t>(std::ranges::min_element(arrivals, {}, &Arrival::rarity)->rarity);
  }

  /// Loads what stays the same in the loop, and works out the addresses that depend only on that.
  void begin_loop() {
    const LoopBytes bytes = choose_loop_bytes(nodes_, current_, state_, history_);
    for (KnownByte& byte : cpu_.memory.known.bytes) byte.is_pinned = false;
    for (const std::uint16_t address : bytes.steady) cpu_.memory.load(Address::fixed(address));
    cpu_.address_parts.clear();
    for (const Pointer& pointer : bytes.pointers) {
      checks_.check_pointer(node().pc, pointer);
      const KnownByte* low = cpu_.memory.known.find(Address::fixed(pointer.low));
      const bool low_is_steady = low != nullptr && std::ranges::count(bytes.steady, pointer.low) > 0;
      const bool low_is_code = pointer.low >= cpu::page_size && !history_.is_volatile(state_, pointer.low);
      const Value offset = low_is_steady ? low->value : Builder::byte(low_is_code ? state_.visible(pointer.low) : 0);
      cpu_.join(offset, cpu_.memory.load(Address::fixed(pointer.high)));
    }
    loops_.emplace_back(current_, junctions_.begin_loop(bytes, block_rarity()));
  }

  /// For the operation that is emitted next.
  Edge edge_to(const Successor& successor) {
    Edge edge = cpu_.link(Builder::word(successor.pc), successor.decimal);
    edge.is_unlikely = successor.is_unlikely();
    if (!successor.is_inner()) return edge;
    if (successor.node <= current_) {
      const auto loop = std::ranges::find(loops_, successor.node, &decltype(loops_)::value_type::first);
      junctions_.close_loop(loop->second, edge);
      return edge;
    }
    const unsigned turns = nodes_[successor.node].rarity > node().rarity ? 1 : 0;
    const unsigned rarity = std::max<unsigned>(block_rarity() + turns, nodes_[successor.node].rarity);
    arrivals_[successor.node].push_back(junctions_.arrival(std::min(rarity, 0xFFU)));
    edge.kind = Edge::Kind::forward;
    return edge;
  }

  bool leave_for_if(Value condition, bool when, const Successor& successor) {
    if (cpu_.settled(condition) == Builder::bit(!when)) return true;
    const SlotValues slots = cpu_.slots();
    cpu_.set_slots(cpu_.settled(slots, condition, when));
    const Edge edge = edge_to(successor);
    cpu_.set_slots(slots);
    return cpu_.leave_if(condition, when, edge);
  }

  bool leave(const Edge& edge) {
    cpu_.end_block(edge);
    return false;
  }

  /// The block goes on if nothing else has to be translated first, and no other path leads there.
  bool continue_at(const Successor& successor) {
    const bool runs_on = successor.is_inner() && successor.node >= next_ &&
                         nodes_[successor.node].rarity <= node().rarity &&
                         std::all_of(arrivals_.begin() + static_cast<std::ptrdiff_t>(next_),
                                     arrivals_.begin() + successor.node + 1, std::mem_fn(&std::vector<Arrival>::empty));
    if (!runs_on) return leave(edge_to(successor));
    next_ = successor.node;
    return true;
  }

  bool check_opcode() {
    if (!node().other_opcode) return true;
    const Value matches = cpu_.equals(cpu_.memory.fetch(node().pc), node().opcode);
    if (node().other_opcode->is_inner()) return leave_for_if(matches, false, *node().other_opcode);
    return cpu_.leave_if(matches, false, cpu_.exit(Exit::step, node().pc));
  }

  void count(std::size_t counts_field, std::size_t index, Value amount = Builder::byte(1)) {
    cpu_.emit({.code = Code::count,
               .number = static_cast<std::uint32_t>(index),
               .arguments = {Builder::word(static_cast<unsigned>(counts_field)), amount}});
  }

  bool translate() {
    const Node& at = node();
    const cpu::Instruction& row = cpu::opcode_table(state_.variant)[at.opcode];
    if (!check_opcode() || !checks_.check_instruction(at, row)) return false;
    if (state_.opcode_counts != nullptr) count(offsetof(cpu::State, opcode_counts), at.opcode);
    metering_.execute(at, row);
    const TranslatingCore::Outcome& outcome = cpu_.outcome;
    if (outcome.last_write) cpu_.emit(*outcome.last_write, unlikely_link(outcome.next, at.decimal));
    if (cpu::is_branch(row.op)) return follow_branch();
    if (row.op == Op::jmp && !check_progress(outcome.next)) return false;

    const bool decimal = at.next && at.next->decimal;
    if (!at.next && outcome.decimal.is_constant()) return leave(cpu_.link(outcome.next, outcome.decimal.is(1)));
    if (!cpu_.leave_if(outcome.decimal, !decimal, cpu_.link(outcome.next, !decimal))) return false;
    if (!at.next) return leave(cpu_.link(outcome.next, decimal));
    return cpu_.leave_if(cpu_.equals(outcome.next, at.next->pc), false, unlikely_link(outcome.next, decimal)) &&
           continue_at(*at.next);
  }

  Edge unlikely_link(Value pc, bool decimal) const {
    Edge edge = cpu_.link(pc, decimal);
    edge.is_unlikely = true;
    return edge;
  }

  bool check_progress(Value target) {
    return !state_.pauses_when_stuck ||
           cpu_.leave_if(cpu_.equals(target, node().pc), true, cpu_.exit(Exit::stuck, node().pc));
  }

  /// Whether the block should go on at the branch's target, and leave when it is not taken.
  bool runs_into_target() const {
    const Node& branch = node();
    if (!branch.next || !branch.taken || branch.next->is_unlikely()) return true;
    return !branch.taken->is_unlikely() && (branch.taken->node == next_ || branch.taken->node <= current_);
  }

  bool follow_branch() {
    const Node& branch = node();
    const TranslatingCore::Outcome& outcome = cpu_.outcome;
    if (is_draft_) {
      constexpr std::size_t counts = offsetof(cpu::State, branch_counts);
      const Value jumps = cpu_.select(outcome.taken, Builder::byte(1), Builder::byte(0));
      count(counts, cpu::Heat::runs_of(branch.pc));
      count(counts, cpu::Heat::jumps_of(branch.pc), jumps);
    } else if (const auto junction = go_both_ways(nodes_, current_, cpu_, metering_, state_, history_)) {
      return continue_at(*junction);
    }
    if (!runs_into_target()) {
      const auto extra = static_cast<std::int32_t>(1 + outcome.crosses_page.number());
      cpu_.cycles += extra;
      metering_.note_jump(branch);
      const bool may_fall_through = leave_for_if(outcome.taken, true, *branch.taken);
      cpu_.cycles -= extra;
      if (may_fall_through) metering_.note_jump(branch, -1);
      return may_fall_through && continue_at(*branch.next);
    }
    if (branch.next && !leave_for_if(outcome.taken, false, *branch.next)) return false;
    metering_.note_jump(branch);
    cpu_.spend(1);
    cpu_.spend(outcome.crosses_page);
    if (branch.taken) return continue_at(*branch.taken);
    return check_progress(outcome.target) && leave(cpu_.link(outcome.target, branch.decimal));
  }

  std::span<const Node> nodes_;
  const cpu::State& state_;
  const History& history_;
  bool is_draft_;
  Region region_;
  TranslatingCore cpu_;
  Checks checks_;
  Metering metering_;
  Junctions junctions_;
  /// By node.
  std::vector<std::vector<Arrival>> arrivals_;
  std::vector<std::pair<std::size_t, LoopHead>> loops_;
  std::size_t current_ = 0;
  std::size_t next_ = 0;
};

}  // namespace

Region translate(std::span<const Node> nodes, const cpu::State& state, const History& history, Assumptions& assumptions,
                 bool is_draft) {
  return Translator(nodes, state, history, assumptions, is_draft).run();
}

}  // namespace test65::jit
