#include "backend/sim/sim_call.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "backend/sim/checkpoint.h"
#include "backend/sim/open_calls.h"

namespace test65::backend {
namespace {

using cpu::Op;
using model::Interrupt;
using End = CallResult::End;
using ClosingRts = model::Call::ClosingRts;

/// How long the machine runs between looks at whether the call was cancelled, or broke a rule.
constexpr std::uint64_t slice_cycles = 1 << 22;

constexpr std::uint8_t interrupt_frame_size = 3;

/// Each method that returns an End returns none if the call goes on. A copy can finish the call in its own way.
class CallRunner final : private CallPoint {
 public:
  CallRunner(const CallContext& context, const CallRequest& request)
      : context_(context),
        machine_(context.machine),
        monitor_(context.monitor),
        state_(machine_.state()),
        recording_(context.recording),
        request_(request),
        rules_(request.rules),
        entry_stack_(state_.s),
        calls_(state_.s),
        can_stop_(!rules_.stops_after_any_step || request.target != request.stop_address),
        visits_points_(static_cast<bool>(request.at_each_point)) {
    for (std::optional<std::uint16_t>& stop : own_pauses_) {
      if (stop && !machine_.add_pause(*stop)) stop.reset();
    }
    monitor_.begin_call(request.allowed_writes);
    if (rules_.handler) {
      observed([&] { return enter_handler(*rules_.handler); });
    } else {
      if (request.target_bank != model::any_bank) machine_.show(request.target, request.target_bank);
      state_.pc = request.target;
    }
  }

  CallResult run() {
    std::optional<End> end;
    while (!end) end = is_cancelled() ? give_up() : advance();
    if (times_calls()) state_.meter->close_all_calls();
    if (recording_ != nullptr) recording_->open_calls = calls_.chain(step_.registers.s);
    for (const std::optional<std::uint16_t>& stop : own_pauses_) {
      if (stop) machine_.remove_pause(*stop);
    }
    Monitor::CallNotes& notes = monitor_.call;
    return {*end, step_, std::move(notes.violations), entry_stack_ - notes.lowest_stack, notes.touched_listed_io};
  }

 private:
  const Step& step() const override { return step_; }

  void try_interrupt(const std::function<void(const CallResult&)>& rest) override {
    const Checkpoint undisturbed(machine_, monitor_, context_.interventions);
    const Monitor::CallNotes notes = monitor_.call;
    CallRunner disturbed(*this);
    disturbed.take_contract_interrupt();
    rest(disturbed.run());
    undisturbed.restore();
    monitor_.resume_call(notes, request_.allowed_writes);
  }

  std::nullopt_t take_contract_interrupt() {
    visits_points_ = false;
    return interrupt(rules_.contract->survives.value());
  }

  bool is_cancelled() const {
    return context_.cancelled.load(std::memory_order_relaxed) ||
           (request_.is_unwanted != nullptr && request_.is_unwanted->load(std::memory_order_relaxed));
  }

  End give_up() {
    step_ = next_step(state_);
    return End::cancelled;
  }

  bool times_calls() const { return state_.meter != nullptr && state_.meter->times_calls(); }

  bool is_seen() const { return recording_ != nullptr && state_.cycles >= recording_->first_seen_cycle; }

  /// Absent if there is no limit on them.
  std::optional<std::uint64_t> instructions_left() const {
    if (!rules_.instruction_limit) return std::nullopt;
    const auto counts = machine_.count_opcodes();
    return *rules_.instruction_limit - std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
  }

  /// Tells the fast engines which calls, returns and unmaskings must be stepped.
  void choose_pauses() {
    const std::optional<std::uint8_t> handler_stack = calls_.handler_stack(state_.s);
    monitor_.call.is_in_handler = handler_stack.has_value();
    const int closing_stack = rules_.handler ? std::max(entry_stack_ - interrupt_frame_size, 0)
                              : rules_.closing_rts == ClosingRts::ordinary ? 0xFF
                                                                           : entry_stack_;
    state_.tracked_stack = static_cast<std::uint16_t>(
        recording_ != nullptr ? 0 : std::min<int>(closing_stack, handler_stack.value_or(0xFF)));
    state_.pauses &= static_cast<std::uint8_t>(~cpu::pause_before::unmask);
    if (state_.interrupt_disable && !context_.interventions.timed.empty()) state_.pauses |= cpu::pause_before::unmask;
  }

  cpu::Pause run_fast() {
    std::uint64_t limit = std::min(request_.cycle_limit, state_.cycles + slice_cycles);
    if (recording_ != nullptr) limit = std::min(limit, recording_->first_seen_cycle - 1);
    const std::uint64_t next_interrupt =
        context_.interventions.next_cycle(state_.interrupt_disable).value_or(cpu::no_cycle_limit);
    const std::uint64_t left = instructions_left().value_or(slice_cycles);
    // An arrival that an interrupt broke into is finished before anything else runs.
    if (next_interrupt <= state_.cycles || left == 0 || stage_ != ArrivalStage::just_arrived) return cpu::Pause::step;
    // No instruction takes less than a cycle.
    return machine_.run(std::min({limit, next_interrupt - 1, state_.cycles + left - 1}));
  }

  std::optional<End> advance() {
    if (monitor_.call.has_fault) return End::broke_rule;
    choose_pauses();
    if (!is_seen()) event_.reset();
    const cpu::Pause pause = is_seen() || visits_points_ ? cpu::Pause::step : run_fast();
    if (const std::optional<End> end = check_pause(pause)) {
      step_ = end == End::no_caller && event_ ? event_->step : next_step(state_);
      return end;
    }
    if (pause != cpu::Pause::step) return std::nullopt;

    const std::optional<End> end = observed([&] { return arrive(); });
    if (monitor_.call.has_fault) return End::broke_rule;
    if (end == End::jumped_to_itself || state_.cycles <= request_.cycle_limit) return end;
    if (!end) step_ = next_step(state_);
    return End::too_many_cycles;
  }

  std::optional<End> check_pause(cpu::Pause pause) {
    if (monitor_.call.has_fault) return End::broke_rule;
    if (pause == cpu::Pause::stuck && !can_be_interrupted()) return End::jumped_to_itself;
    if (state_.cycles > request_.cycle_limit) return End::too_many_cycles;
    const bool may_stop =
        std::exchange(can_stop_, true) && (rules_.stops_after_any_step || !calls_.handler_stack(state_.s));
    if (may_stop && state_.pc == request_.stop_address &&
        (request_.stop_bank == model::any_bank || request_.stop_bank == bank())) {
      if (stage_ == ArrivalStage::just_arrived) monitor_.note_arrival();
      return End::reached_stop;
    }
    if (state_.pc == rules_.caller) return End::no_caller;
    return instructions_left() == 0 ? std::optional(End::too_many_instructions) : std::nullopt;
  }

  /// Does one thing, and tells the recording of it.
  template <typename Act>
  std::optional<End> observed(Act act) {
    if (!is_seen()) return act();
    const std::size_t known_violations = monitor_.call.violations.size();
    event_ = {Event::Kind::instruction, next_step(state_), {}, io_range(state_)};
    accesses_.clear();
    const std::optional<End> end = act();
    event_->accesses = accesses_;
    event_->after = state_.registers();
    recording_->on_event(*event_);
    for (Violation& violation : std::span(monitor_.call.violations).subspan(known_violations)) {
      violation.step = event_->step;
      if (event_->kind == Event::Kind::nmi) violation.step->interrupted_by = Interrupt::nmi;
      if (event_->kind == Event::Kind::irq) violation.step->interrupted_by = Interrupt::irq;
      violation.open_calls = calls_.chain(event_->step.registers.s);
      recording_->on_violation(violation);
    }
    return end;
  }

  std::vector<cpu::Access>* access_log() { return event_ ? &accesses_ : nullptr; }

  model::Bank bank() const { return state_.bank_at(state_.pc); }

  Interventions::Arrival interventions_here() const {
    Interventions::Arrival here = context_.interventions.on_arrival(machine_.home_of(state_.pc), bank());
    here.raises_irq = here.raises_irq && !state_.interrupt_disable;
    return here;
  }

  /// Whether a processor that goes round and round at PC can still be got out.
  bool can_be_interrupted() const {
    const Interventions::Arrival here = interventions_here();
    return context_.interventions.next_cycle(state_.interrupt_disable) || here.raises_nmi || here.raises_irq;
  }

  /// Takes an interrupt, runs a mock or runs an instruction.
  std::optional<End> arrive() {
    const auto reaches = [&](ArrivalStage stage) { return std::exchange(stage_, std::max(stage_, stage)) < stage; };
    if (reaches(ArrivalStage::counted)) monitor_.note_arrival();
    if (context_.interventions.is_empty() && !visits_points_) return run_instruction();
    const Interventions::Arrival here = interventions_here();
    if (reaches(ArrivalStage::after_nmi) && here.raises_nmi) return interrupt(Interrupt::nmi);
    if (reaches(ArrivalStage::after_irq) && here.raises_irq) return interrupt(Interrupt::irq);
    if (here.mocked != nullptr) return run_mock(*here.mocked);
    if (const auto due = context_.interventions.take_due(state_.cycles, state_.interrupt_disable))
      return interrupt(*due);
    if (visits_points_ && (rules_.contract->survives == Interrupt::nmi || !state_.interrupt_disable)) {
      step_ = next_step(state_);
      const Action action = request_.at_each_point(*this);
      if (action == Action::give_up) return End::cancelled;
      if (action == Action::take_interrupt) return take_contract_interrupt();
    }
    return run_instruction();
  }

  std::nullopt_t enter_handler(Interrupt kind) {
    if (event_) event_->kind = kind == Interrupt::nmi ? Event::Kind::nmi : Event::Kind::irq;
    cpu::take_interrupt(state_, kind == Interrupt::nmi ? cpu::Interrupt::nmi : cpu::Interrupt::irq, access_log());
    return std::nullopt;
  }

  std::nullopt_t interrupt(Interrupt kind) {
    Step interrupted = step_ = next_step(state_);
    enter_handler(kind);
    if (cpu::Meter* meter = state_.meter; times_calls()) {
      const auto site = meter->site_of(meter->place_of(interrupted.instruction.address), meter->place_of(state_.pc));
      meter->open_call(state_.s, site, interrupted.cycle);
    }
    interrupted.interrupted_by = kind;
    calls_.open({state_.s, interrupted, std::exchange(stage_, ArrivalStage::just_arrived)});
    return std::nullopt;
  }

  /// It notes its step only if the call may end, since that would be much of a mock's cost.
  std::optional<End> run_mock(Interventions::AtAddress& here) {
    if (event_) event_->kind = Event::Kind::mock;
    stage_ = ArrivalStage::just_arrived;
    mocks_in_a_row_ = std::exchange(last_mock_cycle_, state_.cycles) == state_.cycles ? mocks_in_a_row_ + 1 : 1;
    if (mocks_in_a_row_ > max_mocks_in_a_row) {
      step_ = next_step(state_);
      return End::too_many_mocks;
    }
    here.stand_in(here.times_mocked++);
    monitor_.note_stack(state_.s);
    if (here.mock->jumps_to) {
      state_.pc = *here.mock->jumps_to;
      return std::nullopt;
    }
    const bool closes = calls_.before_rts(state_.s);
    if (closes) step_ = next_step(state_);
    if (closes && rules_.closing_rts == ClosingRts::ends_call) return End::returned;
    cpu::return_from_subroutine(state_);
    return check_return(closes);
  }

  std::optional<End> check_return(bool closes) const {
    if (closes && rules_.closing_rts == ClosingRts::needs_caller && state_.pc == 1) return End::no_caller;
    return std::nullopt;
  }

  /// WAI ends at any interrupt, even a masked one.
  std::optional<End> wait_for_interrupt() {
    const std::optional<std::uint64_t> cycle = context_.interventions.next_cycle(false);
    if (!cycle) return End::halted;
    machine_.step();
    const std::uint64_t wait = std::max(state_.cycles, std::min(*cycle, request_.cycle_limit + 1)) - state_.cycles;
    if (times_calls()) state_.meter->tally_at(state_.pc).cycles += wait;
    ++state_.pc;
    state_.cycles += wait;
    return std::nullopt;
  }

  std::optional<End> return_from_interrupt() {
    const std::uint8_t stack = state_.s;
    const std::optional<OpenCalls::Frame> frame = calls_.before_rti(stack);
    machine_.step(access_log());
    if (frame && frame->step.instruction.address == state_.pc) stage_ = frame->stage;
    const bool closes =
        rules_.handler && !frame && stack == static_cast<std::uint8_t>(entry_stack_ - interrupt_frame_size);
    return closes ? std::optional(End::returned) : std::nullopt;
  }

  /// It notes its step only if someone may ask, since that would be much of a short call's cost.
  End close_call(const cpu::Instruction& rts) {
    monitor_.note_fetch();
    if (recording_ != nullptr || monitor_.call.has_fault || state_.cycles + rts.cycles > request_.cycle_limit)
      step_ = next_step(state_);
    if (cpu::Meter* meter = state_.meter) meter->tally_at(state_.pc).add(meter->tally_of(rts, false, rts.cycles));
    state_.cycles += rts.cycles;
    return End::returned;
  }

  std::optional<End> run_instruction() {
    stage_ = ArrivalStage::just_arrived;
    const cpu::Instruction& next = cpu::opcode_table(state_.variant)[monitor_.next_read(state_.pc)];
    const bool closes = next.op == Op::rts && calls_.before_rts(state_.s);
    if (closes && rules_.closing_rts == ClosingRts::ends_call) return close_call(next);
    step_ = next_step(state_);
    if (!next.documented && monitor_.rules().forbids_undocumented) return End::undocumented;
    if (cpu::halts(next.op)) return next.op == Op::wai ? wait_for_interrupt() : End::halted;
    if (next.op == Op::rti) return return_from_interrupt();
    machine_.step(access_log());
    if ((cpu::pause_before::kinds_of(next) & cpu::pause_before::new_stack) != 0) {
      monitor_.call.stack_wraps = 0;
      monitor_.note_stack(state_.s);
    }
    if (next.op == Op::jsr) calls_.open({state_.s, step_});
    if (next.op == Op::brk && rules_.brk != model::Call::Brk::ordinary) return End::brk;
    const bool is_stuck =
        cpu::can_get_stuck(next.op) && state_.pauses_when_stuck && state_.pc == step_.instruction.address;
    return is_stuck && !can_be_interrupted() ? End::jumped_to_itself : check_return(closes);
  }

  const CallContext& context_;
  machine::Machine& machine_;
  Monitor& monitor_;
  cpu::State& state_;
  Recording* recording_;
  const CallRequest& request_;
  const model::Call& rules_;
  std::array<std::optional<std::uint16_t>, 2> own_pauses_ = {request_.stop_address, rules_.caller};
  std::uint8_t entry_stack_;
  OpenCalls calls_;
  Step step_;
  /// The last one, while they are being seen.
  std::optional<Event> event_;
  std::vector<cpu::Access> accesses_;
  bool can_stop_;
  bool visits_points_;
  ArrivalStage stage_ = ArrivalStage::just_arrived;
  std::size_t mocks_in_a_row_ = 0;
  std::uint64_t last_mock_cycle_ = 0;
};

}  // namespace

Step next_step(const cpu::State& state) { return {cpu::encoded_at(state, state.pc), state.registers(), state.cycles}; }

/// Flattened, since a sweep makes millions of short calls.
[[gnu::flatten]] CallResult run_call(const CallContext& context, const CallRequest& request) {
  return CallRunner(context, request).run();
}

}  // namespace test65::backend
