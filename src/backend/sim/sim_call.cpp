#include "backend/sim/sim_call.h"

#include <algorithm>

#include "backend/sim/open_calls.h"

namespace test65::backend {
namespace {

using cpu::Op;
using End = CallResult::End;

/// How long the machine runs between looks at whether the call was cancelled.
constexpr std::uint64_t slice_cycles = 1 << 24;

class CallRunner {
 public:
  CallRunner(machine::Machine& machine, const CallRequest& request, Recording* recording)
      : machine_(machine), state_(machine.state()), request_(request), recording_(recording), calls_(state_.s) {
    state_.pc = request.target;
    state_.tracked_stack = recording != nullptr ? 0 : state_.s;
  }

  CallResult run(const std::atomic<bool>& cancelled) {
    std::optional<End> end;
    while (!end) end = cancelled.load(std::memory_order_relaxed) ? End::cancelled : advance();
    if (recording_ != nullptr) recording_->open_calls = calls_.chain(step_.registers.s);
    return {*end, step_};
  }

 private:
  bool is_seen() const { return recording_ != nullptr && state_.cycles >= recording_->first_seen_cycle; }

  std::optional<End> advance() {
    cpu::Pause pause = cpu::Pause::step;
    if (!is_seen()) {
      const std::uint64_t limit = std::min(request_.cycle_limit, state_.cycles + slice_cycles);
      pause = machine_.run(recording_ != nullptr ? std::min(limit, recording_->first_seen_cycle - 1) : limit);
    }
    step_ = next_step(state_);
    if (pause == cpu::Pause::stuck) return End::jumped_to_itself;
    if (state_.cycles > request_.cycle_limit) return End::timeout;
    if (state_.pc == request_.stop_address) return End::reached_stop;
    if (pause != cpu::Pause::step) return std::nullopt;
    const std::optional<End> end = step();
    if (end == End::jumped_to_itself || state_.cycles <= request_.cycle_limit) return end;
    if (!end) step_ = next_step(state_);
    return End::timeout;
  }

  std::optional<End> step() {
    const cpu::Instruction& next = state_.instruction_at(state_.pc);
    if (is_seen()) {
      recording_->last_seen = step_;
      recording_->on_step(step_);
    }
    if (cpu::halts(next.op)) return End::halted;
    const bool closes = next.op == Op::rts && calls_.before_rts(state_.s);
    if (closes && request_.ends_at_closing_rts) {
      state_.cycles += next.cycles;
      return End::returned;
    }
    const Op op = machine_.step().op;
    if (op == Op::jsr) calls_.after_jsr(step_, state_.s);
    if (op == Op::brk) return End::brk;
    if (closes && state_.pc == 1) return End::no_caller;
    if (cpu::can_get_stuck(op) && state_.pc == step_.instruction.address) return End::jumped_to_itself;
    return std::nullopt;
  }

  machine::Machine& machine_;
  cpu::State& state_;
  const CallRequest& request_;
  Recording* recording_;
  OpenCalls calls_;
  Step step_;
};

}  // namespace

Step next_step(const cpu::State& state) { return {cpu::encoded_at(state, state.pc), state.registers()}; }

CallResult run_call(machine::Machine& machine, const CallRequest& request, Recording* recording,
                    const std::atomic<bool>& cancelled) {
  if (request.stop_address) machine.set_pause(*request.stop_address, true);
  const CallResult result = CallRunner(machine, request, recording).run(cancelled);
  if (request.stop_address) machine.set_pause(*request.stop_address, false);
  return result;
}

}  // namespace test65::backend
