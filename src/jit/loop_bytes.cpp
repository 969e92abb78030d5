#include "jit/loop_bytes.h"

#include <algorithm>

#include "jit/known_bytes.h"

namespace test65::jit {
namespace {

using cpu::Mode;

constexpr std::size_t max_loop_bytes = 10;

const cpu::Instruction& row_of(const Node& node, const cpu::State& state) {
  return cpu::opcode_table(state.variant)[node.opcode];
}

bool reads_memory(const cpu::Instruction& row) { return cpu::reads_operand(row.op) || cpu::modifies_operand(row.op); }
bool writes_memory(const cpu::Instruction& row) { return cpu::writes_operand(row.op) || cpu::modifies_operand(row.op); }

std::uint16_t operand_address(const Node& node, unsigned offset) {
  return static_cast<std::uint16_t>(node.pc + offset);
}

class Survey {
 public:
  Survey(const cpu::State& state, const History& history) : state_(state), history_(history) {}

  void add(const Node& node, bool is_usual) {
    const cpu::Instruction& row = row_of(node, state_);
    std::int32_t operand = 0;
    bool operand_changes = false;
    for (unsigned offset = 0; offset < row.length(); ++offset) {
      const std::uint16_t at = operand_address(node, offset);
      const bool changes = history_.is_volatile(state_, at);
      if (changes && is_usual) note_read(at);
      if (offset == 0) continue;
      operand |= state_.visible(at) << 8 * (offset - 1);
      operand_changes = operand_changes || changes;
    }
    if (const auto pointer = pointer_of(node, state_, history_); pointer && is_usual) {
      pointers_.push_back(*pointer);
      if (!operand_changes) note_read(pointer->low), note_read(pointer->high);
    }
    if (row.mode <= Mode::imm) return;
    const Address reach = operand_changes ? anywhere : reach_of(row.mode, operand);
    if (reads_memory(row) && reach.is_fixed() && is_usual) note_read(static_cast<std::uint16_t>(operand));
    if (!writes_memory(row)) return;
    writes_.push_back(reach);
    // A trapped write is no better than one through a pointer.
    if (!reach.is_fixed() || history_.has(static_cast<unsigned>(operand), mark::write)) writes_.push_back(anywhere);
  }

  /// An inner loop forgets what it has no use for, so nothing is steady around it.
  LoopBytes choose(bool has_inner_loops) {
    std::erase_if(reads_, [&](const Reads& reads) { return !can_keep(reads.address); });
    std::ranges::stable_sort(reads_, std::greater(), &Reads::count);
    reads_.resize(std::min(reads_.size(), max_loop_bytes));
    LoopBytes bytes;
    for (const Reads& reads : reads_) {
      const bool changes = has_inner_loops || std::ranges::count(writes_, Address::fixed(reads.address)) > 0;
      (changes ? bytes.changing : bytes.steady).push_back(reads.address);
    }
    for (const Pointer& pointer : pointers_) {
      if (std::ranges::count(bytes.steady, pointer.high) > 0) bytes.pointers.push_back(pointer);
    }
    return bytes;
  }

 private:
  struct Reads {
    std::uint16_t address = 0;
    unsigned count = 0;
  };

  /// Any index will do, so long as it is not a constant.
  static constexpr Value some_index = Value::result_of(0);
  static constexpr Address anywhere{some_index, 0, 0, cpu::address_count - 1};

  static Address reach_of(Mode mode, std::int32_t operand) {
    if (mode == Mode::zp || mode == Mode::abs) return Address::fixed(operand);
    if (mode == Mode::zpx || mode == Mode::zpy) return {some_index, 0, 0, 0xFF};
    const bool is_in_table = (mode == Mode::abx || mode == Mode::aby) && operand + 0xFF <= anywhere.last;
    return is_in_table ? Address{some_index, 0, operand, operand + 0xFF} : anywhere;
  }

  void note_read(std::uint16_t address) {
    const auto found = std::ranges::find(reads_, address, &Reads::address);
    ++(found != reads_.end() ? *found : reads_.emplace_back(Reads{address})).count;
  }

  bool can_keep(std::uint16_t byte) const {
    const Address address = Address::fixed(byte);
    const bool is_ram = !state_.is_banked(byte) || history_.is_volatile(state_, byte);
    return is_ram && !address.is_on_stack() && !history_.has(byte, mark::read) &&
           std::ranges::none_of(writes_, [&](const Address& write) {
             if (write.is_unbounded()) return !can_hold(address, state_, history_);
             return (!write.is_fixed() || history_.has(byte, mark::write)) && may_overlap(write, address);
           });
  }

  const cpu::State& state_;
  const History& history_;
  std::vector<Reads> reads_;
  std::vector<Address> writes_;
  std::vector<Pointer> pointers_;
};

}  // namespace

std::optional<Pointer> pointer_of(const Node& node, const cpu::State& state, const History& history) {
  const cpu::Instruction& row = row_of(node, state);
  const std::uint16_t first = operand_address(node, 1);
  const std::uint16_t second = operand_address(node, 2);
  if ((row.mode == Mode::izy || row.mode == Mode::izp) && !history.is_volatile(state, first)) {
    const std::uint8_t low = state.visible(first);
    return Pointer{low, static_cast<std::uint8_t>(low + 1), reads_memory(row)};
  }
  const bool is_absolute = row.mode >= Mode::abs && row.mode <= Mode::aby && !cpu::transfers_control(row.op);
  if (is_absolute && history.is_volatile(state, second)) return Pointer{first, second, reads_memory(row)};
  return std::nullopt;
}

LoopBytes choose_loop_bytes(std::span<const Node> nodes, std::size_t head, const cpu::State& state,
                            const History& history) {
  Survey survey(state, history);
  for (const Node& node : nodes.subspan(head)) {
    if (node.loop == head && !node.is_empty) survey.add(node, node.rarity == nodes[head].rarity);
  }
  return survey.choose(std::ranges::count(nodes, head, &Node::outer_loop) > 0);
}

}  // namespace test65::jit
