#include "jit/both_ways.h"

#include <algorithm>
#include <set>

#include "cpu/instructions.h"

namespace test65::jit {
namespace {

using cpu::Mode;
using cpu::Op;

constexpr std::size_t max_instructions = 16;
constexpr std::size_t max_branches = 3;

/// About how many instructions can be run for nothing in the time that a misprediction takes.
constexpr float instructions_per_misprediction = 40;

float rarer_share(const Node& branch) {
  return branch.is_profiled ? std::min(branch.next->share, branch.taken->share) : 0;
}

class BothWays {
 public:
  BothWays(std::span<const Node> nodes, TranslatingCore& cpu, Metering& metering, const cpu::State& state,
           const History& history)
      : nodes_(nodes), cpu_(cpu), metering_(metering), state_(state), history_(history) {}

  /// The node where all paths from the branch meet.
  std::optional<std::uint16_t> find_junction(std::size_t branch) const {
    std::set<std::uint16_t> reached;
    std::size_t instructions = 0;
    std::size_t branches = 0;
    float mispredictions = 0;
    for (std::size_t index = branch;; ++instructions) {
      const Node& node = nodes_[index];
      const bool forks = cpu::is_branch(row_of(node).op);
      if (!node.next || forks != node.taken.has_value()) return std::nullopt;
      for (const Successor& to : {*node.next, node.taken.value_or(*node.next)}) {
        if (!to.is_inner() || to.node <= index) return std::nullopt;
        reached.insert(to.node);
      }
      branches += forks ? 1 : 0;
      // Not every run gets as far as a later branch.
      mispredictions += forks ? rarer_share(node) / static_cast<float>(branches) : 0;
      index = reached.extract(reached.begin()).value();
      if (reached.empty()) {
        const bool pays = mispredictions * instructions_per_misprediction >= static_cast<float>(instructions + 4);
        return pays && branches <= max_branches ? std::optional(static_cast<std::uint16_t>(index)) : std::nullopt;
      }
      if (instructions == max_instructions || !is_harmless(index)) return std::nullopt;
    }
  }

  void translate(std::size_t branch, std::uint16_t junction) {
    junction_ = junction;
    const std::int32_t cycles_owed = std::exchange(cpu_.cycles, 0);
    cpu_.memory.deferred.emplace();
    const Metering::Share share = metering_.share;
    const Ending ending = fork(nodes_[branch], Builder::bit(true));
    metering_.share = share;
    cpu_.memory.deferred.reset();
    cpu_.set_slots(ending.slots);
    cpu_.cycles = cycles_owed;
    cpu_.spend(ending.cycles);
    for (const KnownByte& store : ending.stores.bytes) cpu_.memory.store(store.address, store.value);
  }

 private:
  struct Ending {
    SlotValues slots;
    KnownBytes stores;
    Value cycles;
  };

  const cpu::Instruction& row_of(const Node& node) const { return cpu::opcode_table(state_.variant)[node.opcode]; }

  /// Whether all that the instruction does is to the slots, V and plain bytes at fixed addresses.
  bool is_harmless(std::size_t index) const {
    const Node& node = nodes_[index];
    const cpu::Instruction& row = row_of(node);
    if (node.is_empty || node.loop == index || cpu::pause_before::kinds_of(row) != 0) return false;
    unsigned operand = 0;
    for (unsigned offset = row.length(); offset-- > 0;) {
      const auto at = static_cast<std::uint16_t>(node.pc + offset);
      if (history_.is_volatile(state_, at)) return false;
      if (offset > 0) operand = operand << 8 | state_.visible(at);
    }
    if (row.op == Op::jmp) return row.mode == Mode::abs;
    if (cpu::transfers_control(row.op)) return row.mode == Mode::rel;
    if (row.mode == Mode::imp) return row.op < Op::pha && row.op != Op::sei && row.op != Op::sed && row.op != Op::cld;
    if (row.mode <= Mode::imm) return true;
    const auto address = static_cast<std::uint16_t>(operand);
    return (row.mode == Mode::zp || row.mode == Mode::abs) && cpu_.memory.reads_plainly(address) &&
           (cpu::reads_operand(row.op) || cpu_.memory.writes_plainly(address));
  }

  /// `is_here` is whether the run really came this way.
  Ending follow(std::uint16_t index, Value is_here) {
    for (; index != junction_; index = nodes_[index].next->node) {
      const Node& node = nodes_[index];
      metering_.execute(node, row_of(node));
      if (node.taken) return fork(node, is_here);
    }
    return {cpu_.slots(), *cpu_.memory.deferred, Builder::byte(static_cast<unsigned>(cpu_.cycles))};
  }

  Ending fork(const Node& branch, Value is_here) {
    const Value taken = cpu_.settled(cpu_.outcome.taken);
    const std::int32_t cycles = cpu_.cycles;
    const auto extra = static_cast<std::int32_t>(1 + cpu_.outcome.crosses_page.number());
    const SlotValues slots = cpu_.slots();
    const KnownBytes stores = *cpu_.memory.deferred;
    const auto is_going = [&](bool jumps) {
      return cpu_.negate(cpu_.either(cpu_.negate(is_here), jumps ? cpu_.negate(taken) : taken));
    };
    const auto shares = metering_.divide(is_going(true));
    const auto go = [&](bool jumps) {
      metering_.share = jumps ? shares.first : shares.second;
      if (jumps) metering_.note_jump(branch);
      cpu_.set_slots(cpu_.settled(slots, taken, jumps));
      cpu_.cycles = cycles + (jumps ? extra : 0);
      cpu_.memory.deferred = stores;
      return follow(jumps ? branch.taken->node : branch.next->node, is_going(jumps));
    };
    if (taken.is_constant()) return go(taken.is(1));
    const Ending yes = go(true);
    return select(taken, yes, go(false));
  }

  Ending select(Value condition, const Ending& yes, const Ending& no) {
    Ending ending;
    cpu_.memory.deferred.emplace();
    const auto value_in = [&](const Ending& way, const Address& address) {
      const KnownByte* stored = way.stores.find(address);
      return stored != nullptr ? stored->value : cpu_.memory.load(address);
    };
    for (const Ending* way : {&yes, &no}) {
      for (KnownByte store : way->stores.bytes) {
        if (ending.stores.find(store.address) != nullptr) continue;
        const Value if_yes = value_in(yes, store.address);
        store.value = cpu_.select(condition, if_yes, value_in(no, store.address), type_at(store.address));
        ending.stores.remember(store);
      }
    }
    for (std::size_t slot = 0; slot < slot_count; ++slot) {
      ending.slots[slot] = cpu_.select(condition, yes.slots[slot], no.slots[slot], slot_types[slot]);
    }
    ending.cycles = cpu_.select(condition, yes.cycles, no.cycles);
    return ending;
  }

  std::span<const Node> nodes_;
  TranslatingCore& cpu_;
  Metering& metering_;
  const cpu::State& state_;
  const History& history_;
  std::uint16_t junction_ = no_node;
};

}  // namespace

std::optional<Successor> go_both_ways(std::span<const Node> nodes, std::size_t branch, TranslatingCore& cpu,
                                      Metering& metering, const cpu::State& state, const History& history) {
  const Node& node = nodes[branch];
  if (!node.next || !node.taken || rarer_share(node) < 0.03F || state.opcode_counts != nullptr) return std::nullopt;
  BothWays both(nodes, cpu, metering, state, history);
  const std::optional<std::uint16_t> junction = both.find_junction(branch);
  if (!junction) return std::nullopt;
  both.translate(branch, *junction);
  return Successor{nodes[*junction].pc, nodes[*junction].decimal, *junction};
}

}  // namespace test65::jit
