#include "lanes/call_recorder.h"

#include <algorithm>

#include "cpu/instructions.h"

namespace test65::lanes {
namespace {

using ClosingRts = model::Call::ClosingRts;

/// Lanes gain nothing on code that goes more ways than this at once.
constexpr std::size_t max_paths = 48;

}  // namespace

/// `go` may move from the path.
void CallRecorder::for_each_value(Path& path, Value byte, const std::function<void(Path&, std::uint8_t)>& go) {
  if (is_fixed(byte)) return go(path, number_of(byte));
  std::vector<std::pair<std::uint8_t, Value>> cases;
  Value is_known = bit(false);
  Samples unseen = path.samples;
  for (std::size_t lane = 0; lane < sample_count && cases.size() < max_paths; ++lane) {
    if (!unseen[lane]) continue;
    const auto number = static_cast<std::uint8_t>(graph_.sample(byte, lane));
    const Value is_it = cases.emplace_back(number, graph_.make(Op::equal, byte, lanes::byte(number))).second;
    is_known = graph_.either(is_known, is_it);
    unseen &= ~graph_.samples_where(is_it);
  }
  recording_.leave_if(path, graph_.negate(is_known));
  for (const auto& [number, is_it] : cases) {
    Path part = path;
    if (cases.size() > 1) recording_.narrow(part, is_it);
    go(part, number);
  }
}

void CallRecorder::fork(Path& path, Value condition, const Go& if_so, const Go& if_not, std::array<bool, 2> is_known) {
  if (is_fixed(condition)) return is(condition, true) ? if_so(path) : if_not(path);
  const Samples where = path.samples & graph_.samples_where(condition);
  const bool follows_so = is_known[0] || where.any();
  if (!follows_so || (!is_known[1] && where == path.samples)) {
    recording_.leave_if(path, follows_so ? graph_.negate(condition) : condition);
    return follows_so ? if_so(path) : if_not(path);
  }
  Path other = path;
  recording_.narrow(other, graph_.negate(condition));
  recording_.narrow(path, condition);
  if_so(path);
  if_not(other);
}

void CallRecorder::merge(Path& path, const Path& other) {
  const auto [mask, is_own] =
      graph_.reunite(path.mask, other.mask).value_or(std::pair(graph_.either(path.mask, other.mask), path.mask));
  path.cells = memory_.merge(is_own, path, other);
  path.mask = mask;
  path.samples |= other.samples;
  Processor& own = path.processor;
  for (const auto member : {&Processor::a, &Processor::x, &Processor::y, &Processor::carry, &Processor::overflow,
                            &Processor::interrupt_disable}) {
    own.*member = graph_.select(is_own, own.*member, other.processor.*member);
  }
  own.nz = {graph_.select(is_own, own.nz.low, other.processor.nz.low),
            graph_.select(is_own, own.nz.high, other.processor.nz.high)};

  Numbers& numbers = recording_.numbers;
  const std::int64_t fewest = std::min(path.fixed_cycles, other.fixed_cycles);
  const std::int64_t own_extra = std::exchange(path.fixed_cycles, fewest) - fewest;
  const std::int64_t other_extra = other.fixed_cycles - fewest;
  const Number either = numbers.select(is_own, path.varying_cycles, other.varying_cycles);
  // The extra cycles of one side cannot come on top of the other's.
  const std::int64_t most = std::max(path.varying_cycles.most + own_extra, other.varying_cycles.most + other_extra);
  const Number sum = numbers.add_if(either, own_extra + other_extra, own_extra > 0 ? is_own : graph_.negate(is_own));
  path.varying_cycles = numbers.narrowed(sum.value, sum.least, std::min(sum.most, most));
}

void CallRecorder::wait(std::vector<Waiting>& queue, Path& path, std::uint32_t turn) {
  const auto same = std::ranges::find_if(queue, [&](const Waiting& waiting) {
    const Path& other = waiting.path;
    return other.pc == path.pc && other.processor.s == path.processor.s &&
           other.processor.decimal == path.processor.decimal;
  });
  if (is(path.mask, false) || (same == queue.end() && queue.size() == max_paths)) return recording_.leave(path);
  if (same == queue.end()) return queue.push_back({std::move(path), turn});
  merge(path, same->path);
  *same = {std::move(path), std::max(turn, same->turn)};
}

/// Calls and returns are ordered by S, so the order of the code takes a call for a step to the next instruction.
void CallRecorder::arrive(Path& path, std::uint16_t target, const cpu::Instruction& row) {
  const std::uint16_t from = std::exchange(path.pc, target);
  if (cpu::can_get_stuck(row.op) && target == from) return recording_.leave(path);
  if (row.op == cpu::Op::jsr) order_.turn_after(from, static_cast<std::uint16_t>(from + row.length()));
  const auto source = static_cast<std::uint16_t>(row.op == cpu::Op::rts ? target - 3 : from);
  wait(running_, path, row.op == cpu::Op::jsr ? 0 : order_.turn_after(source, target));
}

/// Divides the path until PC, S and D are each the same in all of a part's lanes.
void CallRecorder::go_to(Path& path, const Word& target, const cpu::Instruction& row) {
  Processor& processor = path.processor;
  const auto again = [&](Value Processor::*member, Value value) {
    return [=, this, &row](Path& part) {
      part.processor.*member = value;
      go_to(part, target, row);
    };
  };
  if (processor.decimal != bit(false) && processor.decimal != bit(true)) {
    fork(path, processor.decimal, again(&Processor::decimal, bit(true)), again(&Processor::decimal, bit(false)));
  } else if (!is_fixed(processor.s)) {
    for_each_value(path, processor.s, [&](Path& part, std::uint8_t s) { again(&Processor::s, byte(s))(part); });
  } else if (!is_fixed(target.low)) {
    for_each_value(path, target.low, [&](Path& part, std::uint8_t low) { go_to(part, {byte(low), target.high}, row); });
  } else if (!is_fixed(target.high)) {
    for_each_value(path, target.high, [&](Path& part, std::uint8_t high) {
      go_to(part, {target.low, byte(high)}, row);
    });
  } else {
    arrive(path, target.number().value(), row);
  }
}

/// A JSR above the entry's stack can change which RTS ends the call.
bool CallRecorder::can_run(const Path& path, const cpu::Instruction& row) const {
  if (row.op == cpu::Op::brk || row.op == cpu::Op::rti || cpu::halts(row.op)) return false;
  if (row.op == cpu::Op::jsr) return static_cast<std::uint8_t>(number_of(path.processor.s) - 2) < entry_stack_;
  return row.documented || !recording_.start.forbids_undocumented;
}

void CallRecorder::execute(Path& path, const cpu::Instruction& row) {
  if (!can_run(path, row)) return recording_.leave(path);
  path.fixed_cycles += row.cycles;
  const bool closes = row.op == cpu::Op::rts && number_of(path.processor.s) >= entry_stack_;
  if (closes && terms_.closing_rts == ClosingRts::ends_call) {
    path.pc = 0;
    return wait(ended_, path, 0);
  }
  const std::vector<model::AddressRange>* allowed = terms_.allowed_writes ? &*terms_.allowed_writes : nullptr;
  LaneCore cpu(recording_, memory_, path, allowed);
  const Word next = cpu.target = cpu.address_of(row.length());
  cpu::execute(cpu, row);
  // It has pulled $0000, so it had no caller.
  if (closes)
    recording_.leave_if(path, cpu.negate(cpu.any_set({cpu.bit_xor(cpu.target.low, byte(1)), cpu.target.high}, 0xFFFF)));
  if (!cpu::is_branch(row.op)) return go_to(path, cpu.target, row);
  const auto jump = [&](Path& part) {
    LaneCore taken(recording_, memory_, part);
    taken.spend(1);
    taken.spend_if(cpu.crosses_page);
    go_to(part, cpu.target, row);
  };
  const auto is_known = [&](const Word& to) { return to.number() && order_.has_seen(path.pc, *to.number()); };
  fork(path, cpu.taken, jump, [&](Path& part) { go_to(part, next, row); }, {is_known(cpu.target), is_known(next)});
}

/// A loop that only a few lanes stay in for long is better left over, since every batch would pay for all its rounds.
bool CallRecorder::is_worth_another_round(Path& path) const {
  const std::size_t count = path.samples.count();
  if (count > path.thinned_to || 2 * count <= path.thinned_to) {
    path.thinned_to = count;
    path.thinned_at = graph_.size();
  }
  // The rest of the budget is for the paths that wait after the loop.
  return graph_.size() - path.thinned_at < count * budget_.operations_per_sample &&
         graph_.size() < budget_.operations * 3 / 4;
}

void CallRecorder::step(Path& path) {
  if (path.pc == terms_.stop_address) {
    path.pc = 0;
    return wait(ended_, path, 0);
  }
  const bool is_spent = budget_.instructions == 0 || graph_.size() > budget_.operations;
  if (is_spent || (recording_.start.marks[path.pc] & mark::no_arrival) != 0) return recording_.leave(path);
  --budget_.instructions;
  const cpu::OpcodeTable& table = cpu::opcode_table(recording_.start.variant);
  for_each_value(path, memory_.fetch(path, path.pc),
                 [&](Path& part, std::uint8_t opcode) { execute(part, table[opcode]); });
}

std::vector<Path> CallRecorder::run(Path path, const Word& target) {
  const Value all_lanes = path.mask;
  entry_stack_ = number_of(path.processor.s);
  static constexpr cpu::Instruction call{cpu::Op::jsr};
  go_to(path, target, call);
  while (!running_.empty()) {
    const auto first = std::ranges::min_element(running_, {}, [](const Waiting& waiting) {
      return std::pair(number_of(waiting.path.processor.s), waiting.turn);
    });
    Path next = std::move(first->path);
    const bool starts_round = CodeOrder::starts_round(first->turn);
    running_.erase(first);
    // Every lane that has not been left over is here.
    if (running_.empty() && ended_.empty()) next.mask = all_lanes;
    if (starts_round && !is_worth_another_round(next)) {
      recording_.leave(next);
    } else {
      step(next);
    }
  }
  std::vector<Path> paths;
  for (Waiting& ended : ended_) paths.push_back(std::move(ended.path));
  if (paths.size() == 1) paths[0].mask = all_lanes;
  return paths;
}

}  // namespace test65::lanes
