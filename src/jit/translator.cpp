#include "jit/translator.h"

#include <cstddef>

#include "cpu/instructions.h"
#include "jit/translating_core.h"

namespace test65::jit {
namespace {

using cpu::Op;

constexpr std::size_t stack_page = 1;

/// Methods that return a bool say whether control can still reach what is emitted next.
class Translator {
 public:
  Translator(std::span<const Node> nodes, const cpu::State& state, const History& history, Assumptions& assumptions)
      : nodes_(nodes),
        state_(state),
        history_(history),
        assumptions_(assumptions),
        cpu_(region_, state, history, assumptions),
        entries_(nodes.size()) {
    region_.operations.reserve(8 * nodes.size() + 16);
    region_.edges.reserve(nodes.size() + 4);
  }

  Region run() {
    cpu_.begin_block(0);
    bool open = check_banks() && continue_at({nodes_[0].pc, nodes_[0].decimal, 0});
    for (const Node& node : nodes_) {
      Entry& entry = entries_[next_++];
      if (!open) {
        // Folded branches can leave a node with no way in.
        if (!entry.cycles_owed) continue;
        entry.block = static_cast<std::uint16_t>(region_.blocks.size());
        cpu_.begin_block(*entry.cycles_owed);
      }
      open = translate(node);
    }
    for (Edge& edge : region_.edges) {
      if (edge.kind == Edge::Kind::forward || edge.kind == Edge::Kind::loop) edge.block = *entries_[edge.block].block;
    }
    return std::move(region_);
  }

 private:
  struct Entry {
    /// Set by the first edge to the node, which then need not add to the cycle count.
    std::optional<std::int32_t> cycles_owed;
    std::optional<std::uint16_t> block;
  };

  Edge link(Value pc, bool decimal) const {
    return {.kind = Edge::Kind::link, .decimal = decimal, .cycles = cpu_.cycles, .pc = pc, .slots = cpu_.slots()};
  }

  Edge exit(Exit reason, std::uint16_t pc) const {
    return {.exit = reason, .cycles = cpu_.cycles, .pc = Builder::word(pc), .slots = cpu_.slots()};
  }

  /// Until `run` ends, an inner edge names a node in place of a block.
  Edge edge_to(const Successor& successor) {
    Edge edge = link(Builder::word(successor.pc), successor.decimal);
    if (successor.node == Successor::outside) return edge;
    Entry& entry = entries_[successor.node];
    const bool is_backward = successor.node < next_;
    if (is_backward && !entry.block) return edge;
    if (!entry.cycles_owed) entry.cycles_owed = nodes_[successor.node].is_loop_head ? 0 : cpu_.cycles;
    edge.kind = is_backward ? Edge::Kind::loop : Edge::Kind::forward;
    edge.block = successor.node;
    edge.cycles -= *entry.cycles_owed;
    return edge;
  }

  bool leave_for_if(Value condition, bool when, const Successor& successor) {
    return cpu_.settled(condition) == Builder::bit(!when) || cpu_.leave_if(condition, when, edge_to(successor));
  }

  bool leave(const Edge& edge) {
    cpu_.end_block(edge);
    return false;
  }

  bool comes_next(const Successor& successor) const { return successor.node == next_; }

  bool continue_at(const Successor& successor) {
    return (comes_next(successor) && nodes_[next_].predecessors == 1) || leave(edge_to(successor));
  }

  bool check_banks() {
    return std::ranges::all_of(assumptions_.banks, [&](const auto& expected) {
      const auto offset = static_cast<unsigned>(offsetof(cpu::State, banks) + expected.first * sizeof(cpu::BankId));
      const Value bank = cpu_.emit({.code = Code::load, .type = Type::word, .number = offset});
      return cpu_.leave_if(cpu_.equals(bank, expected.second), false, exit(Exit::wrong_bank, nodes_[0].pc));
    });
  }

  bool check_opcode(const Node& node) {
    if (!node.other_opcode) return true;
    const Value matches = cpu_.equals(cpu_.memory.fetch(node.pc), node.opcode);
    if (node.other_opcode->node != Successor::outside) return leave_for_if(matches, false, *node.other_opcode);
    return cpu_.leave_if(matches, false, exit(Exit::step, node.pc));
  }

  bool check_pauses(const Node& node, const cpu::Instruction& row) {
    const std::uint8_t kinds = cpu::pause_before::kinds_of(row);
    if (kinds == 0) return true;
    const Value pauses =
        cpu_.emit_pure({.code = Code::load, .type = Type::byte, .number = offsetof(cpu::State, pauses)});
    return cpu_.leave_if(cpu_.any_set(pauses, kinds), true, exit(Exit::step, node.pc));
  }

  /// JSR writes twice and so cannot leave after a write. It is stepped if it would overwrite code.
  bool check_pushes(const Node& node) {
    if (!history_.pages_with_code[stack_page]) return true;
    const auto holds_code = [&](unsigned below) {
      return cpu_.memory.holds_code(cpu_.join(cpu_.sub(cpu_.s, Builder::byte(below)), Builder::byte(stack_page)));
    };
    const Value first = holds_code(0);
    return cpu_.leave_if(cpu_.either(first, holds_code(1)), true, exit(Exit::step, node.pc));
  }

  bool check_tracked(const Node& node, Value stack_pointer) {
    if (state_.tracked_stack == cpu::no_tracked_calls) return true;
    const Value lowest =
        cpu_.emit_pure({.code = Code::load, .type = Type::byte, .number = offsetof(cpu::State, tracked_stack)});
    const Value is_tracked = cpu_.subtract_with_borrow(stack_pointer, lowest, Builder::bit(true)).carry;
    return cpu_.leave_if(is_tracked, true, exit(Exit::step, node.pc));
  }

  bool check_call(const Node& node, Op op) {
    if (op == Op::rts || op == Op::rti) return check_tracked(node, cpu_.s);
    if (op != Op::jsr) return true;
    // So that the region is retired if the stack page comes to hold code.
    assumptions_.unchecked_writes.set(stack_page);
    return check_pushes(node) && check_tracked(node, cpu_.sub(cpu_.s, Builder::byte(2)));
  }

  void count(unsigned counts_field, unsigned index) {
    cpu_.emit({.code = Code::count, .number = index, .arguments = {Builder::word(counts_field)}});
  }

  bool translate(const Node& node) {
    const cpu::Instruction& row = cpu::opcode_table(state_.variant)[node.opcode];
    cpu_.begin_instruction(node.pc, node.decimal, row.length());
    if (!check_opcode(node) || !check_pauses(node, row) || !check_call(node, row.op)) return false;
    if (state_.address_counts != nullptr) count(offsetof(cpu::State, address_counts), node.pc);
    if (state_.opcode_counts != nullptr) count(offsetof(cpu::State, opcode_counts), node.opcode);
    cpu_.spend(row.cycles);
    cpu::execute(cpu_, row);
    const TranslatingCore::Outcome& outcome = cpu_.outcome;
    if (outcome.last_write) cpu_.emit(*outcome.last_write, link(outcome.next, node.decimal));
    if (cpu::is_branch(row.op)) return follow_branch(node);
    if (row.op == Op::jmp && !check_progress(node, outcome.next)) return false;

    const bool decimal = node.next && node.next->decimal;
    if (!node.next && outcome.decimal.is_constant()) return leave(link(outcome.next, outcome.decimal.is(1)));
    if (!cpu_.leave_if(outcome.decimal, !decimal, link(outcome.next, !decimal))) return false;
    if (!node.next) return leave(link(outcome.next, decimal));
    return cpu_.leave_if(cpu_.equals(outcome.next, node.next->pc), false, link(outcome.next, decimal)) &&
           continue_at(*node.next);
  }

  bool check_progress(const Node& node, Value target) {
    return !state_.pauses_when_stuck || cpu_.leave_if(cpu_.equals(target, node.pc), true, exit(Exit::stuck, node.pc));
  }

  bool follow_branch(const Node& node) {
    const TranslatingCore::Outcome& outcome = cpu_.outcome;
    const bool runs_into_target = !node.next || !node.taken || comes_next(*node.taken);
    if (!runs_into_target) {
      const auto extra = static_cast<std::int32_t>(1 + outcome.crosses_page.number());
      cpu_.cycles += extra;
      const bool may_fall_through = leave_for_if(outcome.taken, true, *node.taken);
      cpu_.cycles -= extra;
      return may_fall_through && continue_at(*node.next);
    }
    if (node.next && !leave_for_if(outcome.taken, false, *node.next)) return false;
    cpu_.spend(1);
    cpu_.spend_if(outcome.crosses_page);
    if (node.taken) return continue_at(*node.taken);
    return check_progress(node, outcome.target) && leave(link(outcome.target, node.decimal));
  }

  std::span<const Node> nodes_;
  const cpu::State& state_;
  const History& history_;
  Assumptions& assumptions_;
  Region region_;
  TranslatingCore cpu_;
  std::vector<Entry> entries_;
  /// The node after the one being translated.
  std::size_t next_ = 0;
};

}  // namespace

Region translate(std::span<const Node> nodes, const cpu::State& state, const History& history,
                 Assumptions& assumptions) {
  return Translator(nodes, state, history, assumptions).run();
}

}  // namespace test65::jit
