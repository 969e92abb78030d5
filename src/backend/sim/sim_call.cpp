#include "backend/sim/sim_call.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "backend/sim/open_calls.h"

namespace test65::backend {
namespace {

using cpu::Op;
using End = CallResult::End;
using ClosingRts = model::Call::ClosingRts;

/// How long the machine runs between looks at whether the call was cancelled.
constexpr std::uint64_t slice_cycles = 1 << 24;

/// Each method that returns an End returns none if the call goes on.
class CallRunner {
 public:
  CallRunner(const CallContext& context, const CallRequest& request)
      : context_(context),
        machine_(context.machine),
        state_(machine_.state()),
        recording_(context.recording),
        request_(request),
        rules_(request.rules),
        calls_(state_.s),
        can_stop_(rules_.can_stop_at_once || request.target != request.stop_address) {
    state_.pc = request.target;
    state_.tracked_stack = recording_ != nullptr ? 0 : rules_.closing_rts == ClosingRts::ordinary ? 0xFF : state_.s;
  }

  CallResult run() {
    std::optional<End> end;
    while (!end) end = context_.cancelled.load(std::memory_order_relaxed) ? End::cancelled : advance();
    if (recording_ != nullptr) recording_->open_calls = calls_.chain(step_.registers.s);
    return {*end, step_, std::exchange(context_.monitor.violations(), {})};
  }

 private:
  bool is_seen() const { return recording_ != nullptr && state_.cycles >= recording_->first_seen_cycle; }

  /// Absent if there is no limit on them.
  std::optional<std::uint64_t> instructions_left() const {
    if (!rules_.instruction_limit) return std::nullopt;
    const auto counts = machine_.count_opcodes();
    return *rules_.instruction_limit - std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
  }

  cpu::Pause run_fast() {
    std::uint64_t limit = std::min(request_.cycle_limit, state_.cycles + slice_cycles);
    if (recording_ != nullptr) limit = std::min(limit, recording_->first_seen_cycle - 1);
    if (const std::optional<std::uint64_t> left = instructions_left()) {
      if (*left == 0) return cpu::Pause::step;
      // No instruction takes less than a cycle.
      limit = std::min(limit, state_.cycles + *left - 1);
    }
    return machine_.run(limit);
  }

  std::optional<End> advance() {
    if (!is_seen()) event_.reset();
    const cpu::Pause pause = is_seen() ? cpu::Pause::step : run_fast();
    step_ = next_step(state_);
    if (pause == cpu::Pause::stuck) return End::jumped_to_itself;
    if (state_.cycles > request_.cycle_limit) return End::too_many_cycles;
    if (std::exchange(can_stop_, true) && state_.pc == request_.stop_address) return End::reached_stop;
    if (state_.pc == rules_.caller) {
      if (event_) step_ = event_->step;
      return End::no_caller;
    }
    if (instructions_left() == 0) return End::too_many_instructions;
    if (pause != cpu::Pause::step) return std::nullopt;

    const std::size_t known_violations = context_.monitor.violations().size();
    if (is_seen()) event_ = {Event::Kind::instruction, step_, {}, io_range(state_)};
    accesses_.clear();
    const std::optional<End> end = arrive();
    if (event_) tell_recording(known_violations);
    if (end == End::jumped_to_itself || state_.cycles <= request_.cycle_limit) return end;
    if (!end) step_ = next_step(state_);
    return End::too_many_cycles;
  }

  std::vector<cpu::Access>* access_log() { return event_ ? &accesses_ : nullptr; }

  void tell_recording(std::size_t known_violations) {
    event_->accesses = accesses_;
    recording_->on_event(*event_);
    for (Violation& violation : std::span(context_.monitor.violations()).subspan(known_violations)) {
      violation.step = step_;
      violation.open_calls = calls_.chain(step_.registers.s);
      recording_->on_violation(violation);
    }
  }

  std::optional<End> arrive() {
    const bool is_back_from_interrupt = std::exchange(is_back_from_interrupt_, false);
    const auto found = context_.arrivals.find(state_.pc);
    if (found == context_.arrivals.end()) return step();
    const Arrival& arrival = found->second;
    const bool is_masked = arrival.interrupt == cpu::Interrupt::irq && state_.interrupt_disable;
    if (arrival.interrupt && !is_masked && !is_back_from_interrupt) {
      interrupt(*arrival.interrupt);
      return std::nullopt;
    }
    return arrival.mock != nullptr ? run_mock(arrival) : step();
  }

  void interrupt(cpu::Interrupt kind) {
    if (event_) event_->kind = kind == cpu::Interrupt::nmi ? Event::Kind::nmi : Event::Kind::irq;
    cpu::take_interrupt(state_, kind, access_log());
    calls_.after_interrupt(step_, state_.s);
    state_.tracked_stack = std::min<std::uint16_t>(state_.tracked_stack, state_.s);
  }

  std::optional<End> run_mock(const Arrival& arrival) {
    if (event_) event_->kind = Event::Kind::mock;
    mocks_in_a_row_ = std::exchange(last_mock_cycle_, state_.cycles) == state_.cycles ? mocks_in_a_row_ + 1 : 1;
    if (mocks_in_a_row_ > max_mocks_in_a_row) return End::too_many_mocks;
    arrival.stand_in();
    if (arrival.mock->jumps_to) {
      state_.pc = *arrival.mock->jumps_to;
      return std::nullopt;
    }
    const bool closes = calls_.before_rts(state_.s);
    if (closes && rules_.closing_rts == ClosingRts::ends_call) return End::returned;
    cpu::return_from_subroutine(state_);
    return check_return(closes);
  }

  std::optional<End> check_return(bool closes) const {
    if (closes && rules_.closing_rts == ClosingRts::needs_caller && state_.pc == 1) return End::no_caller;
    return std::nullopt;
  }

  std::optional<End> step() {
    const cpu::Instruction& next = cpu::opcode_table(state_.variant)[context_.monitor.next_read(state_.pc)];
    if (!next.documented && state_.pauses_at_undocumented) return End::undocumented;
    if (cpu::halts(next.op)) return End::halted;
    const bool closes = next.op == Op::rts && calls_.before_rts(state_.s);
    if (closes && rules_.closing_rts == ClosingRts::ends_call) {
      state_.cycles += next.cycles;
      return End::returned;
    }
    const std::optional<std::uint16_t> interrupted = next.op == Op::rti ? calls_.before_rti(state_.s) : std::nullopt;
    machine_.step(access_log());
    is_back_from_interrupt_ = interrupted == state_.pc;
    if (next.op == Op::jsr) calls_.after_jsr(step_, state_.s);
    if (next.op == Op::brk && rules_.brk != model::Call::Brk::ordinary) return End::brk;
    if (cpu::can_get_stuck(next.op) && state_.pauses_when_stuck && state_.pc == step_.instruction.address) {
      return End::jumped_to_itself;
    }
    return check_return(closes);
  }

  const CallContext& context_;
  machine::Machine& machine_;
  cpu::State& state_;
  Recording* recording_;
  const CallRequest& request_;
  const model::Call& rules_;
  OpenCalls calls_;
  Step step_;
  /// The last one, while they are being seen.
  std::optional<Event> event_;
  std::vector<cpu::Access> accesses_;
  bool can_stop_;
  bool is_back_from_interrupt_ = false;
  std::size_t mocks_in_a_row_ = 0;
  std::uint64_t last_mock_cycle_ = 0;
};

}  // namespace

Step next_step(const cpu::State& state) { return {cpu::encoded_at(state, state.pc), state.registers(), state.cycles}; }

model::AddressRange io_range(const cpu::State& state) {
  constexpr model::AddressRange c64_io = {0xD000, 0xE000};
  if (state.variant == cpu::Variant::ricoh_2a03) return model::nes_ports;
  return state.banks[c64_io.begin >> cpu::window_shift] == cpu::device_bank ? c64_io : model::AddressRange();
}

CallResult run_call(const CallContext& context, const CallRequest& request) {
  std::array stops = {request.stop_address, request.rules.caller};
  for (std::optional<std::uint16_t>& stop : stops) {
    if (stop && !context.machine.add_pause(*stop)) stop.reset();
  }
  CallResult result = CallRunner(context, request).run();
  for (const std::optional<std::uint16_t>& stop : stops) {
    if (stop) context.machine.remove_pause(*stop);
  }
  return result;
}

}  // namespace test65::backend
