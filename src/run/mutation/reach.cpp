#include "run/mutation/reach.h"

namespace test65::run {
namespace {

/// Measuring keeps a sweep out of its lanes, so one with more inputs is probed instead.
constexpr std::uint64_t max_measured_inputs = 1 << 17;
constexpr std::uint64_t spread_inputs = 64;

bool is_huge(const LimitedJob& job) { return job.sweep_inputs() > max_measured_inputs; }

void run_spread_inputs(const LimitedJob& job, Seat& seat) {
  for (std::size_t index = 0; index < job.tests().size(); ++index) {
    for (const model::Statement& statement : job.tests()[index].body) {
      const auto* sweep = std::get_if<model::Sweep>(&statement.action);
      const std::uint64_t count = sweep != nullptr ? model::SweepInputs(*sweep).count() : 0;
      // An odd step keeps the last variable from having one value.
      for (std::uint64_t number = 0; number < count; number += std::min(count / spread_inputs | 1, count - number))
        job.repeat(seat, {index, false, {sweep, input_at(*sweep, number)}});
    }
  }
}

std::optional<std::uint8_t> halting_opcode(cpu::Variant variant) {
  const cpu::OpcodeTable& table = cpu::opcode_table(variant);
  const auto* found = std::ranges::find_if(
      table, [](const cpu::Instruction& row) { return row.op == cpu::Op::jam || row.op == cpu::Op::stp; });
  return found != table.end() ? std::optional(static_cast<std::uint8_t>(found - table.begin())) : std::nullopt;
}

/// Absent if the processor has no instruction that halts it.
std::optional<std::vector<model::Patch>> halts_at(const std::set<std::size_t>& wanted, const MutationTargets& targets,
                                                  const Job& job) {
  std::vector<model::Patch> patches;
  for (const std::size_t target : wanted) {
    const std::optional<std::uint8_t> halt = halting_opcode(targets[target].variant);
    if (!halt) return std::nullopt;
    std::ranges::move(targets.patches(target, {*halt}, job), std::back_inserter(patches));
  }
  return patches;
}

}  // namespace

template <typename Act>
void ReachFinder::measuring(model::PlanMeasurements& measurements, Act act) const {
  Seat seat(backend::make_sim(settings_, cancelled_, &measurements));
  act(seat);
}

model::PlanMeasurements ReachFinder::measure(LimitedJob& job) const {
  // The cycles of interrupts in a race search, and of inputs that `assume` drops, are in no result.
  Seat plain_seat(backend::make_sim(settings_, cancelled_));
  for (auto failure = job.run(plain_seat); failure && !cancelled_ && job.raise_limit(failure->index);)
    failure = job.run(plain_seat);
  model::PlanMeasurements measurements;
  measuring(measurements, [&](Seat& seat) {
    job.run(seat, is_huge(job) ? LimitedJob::Sweeps::passed_over : LimitedJob::Sweeps::searched);
    if (is_huge(job)) run_spread_inputs(job, seat);
  });
  return measurements;
}

/// With a halt on each instruction that has not been seen, the job fails only at an input that reaches one of them.
std::set<std::size_t> ReachFinder::reached(const LimitedJob& job, const model::PlanMeasurements& measured,
                                           const MutationTargets& targets) const {
  std::set<std::size_t> reached = targets.run_in(measured);
  if (!is_huge(job)) return reached;
  std::set<std::size_t> unseen = targets.loaded_by(job.original());
  const auto drop_reached = [&] { return std::erase_if(unseen, [&](std::size_t at) { return reached.contains(at); }); };
  drop_reached();
  TrialSeats seats(settings_, cancelled_);
  while (!unseen.empty() && !cancelled_) {
    std::optional<std::vector<model::Patch>> halts = halts_at(unseen, targets, job.original());
    if (!halts) break;
    const std::optional<LimitedJob::Failure> failure = seats.run(job, std::move(*halts));
    if (!failure) return reached;
    model::PlanMeasurements of_input;
    measuring(of_input, [&](Seat& seat) { job.repeat(seat, *failure); });
    reached.merge(targets.run_in(of_input));
    // Then a halt was read as data.
    if (drop_reached() == 0) break;
  }
  reached.merge(unseen);
  return reached;
}

}  // namespace test65::run
