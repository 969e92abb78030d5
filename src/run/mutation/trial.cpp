#include "run/mutation/trial.h"

#include "run/race.h"

namespace test65::run {
namespace {

/// A mutant may take this many times the original's cycles, and the spare ones.
constexpr std::uint64_t limit_factor = 10;
constexpr std::uint64_t spare_cycles = 10'000;

constexpr std::size_t max_seats = 16;
/// A mutant that writes over code makes the JIT cautious for good, so a machine is replaced after this many runs.
constexpr std::size_t runs_per_seat = 128;

std::uint64_t multiplied(std::uint64_t cycles) {
  return std::min(cycles, cpu::no_cycle_limit / limit_factor) * limit_factor;
}

bool survives_interrupts(const Job& job, std::size_t index, Seat& seat) {
  using Action = backend::CallPoint::Action;
  std::size_t points = 0;
  bool survives = true;
  seat.run(job, index, {.at_each_point = [&](RacePoint& point) {
             survives = ++points <= max_race_points && point.survives();
             return survives ? Action::go_on : Action::give_up;
           }});
  return survives && points > 0;
}

}  // namespace

LimitedJob::LimitedJob(const Job& job, std::span<const model::TestResult> results)
    : original_(job),
      tests_(job.tests.begin(), job.tests.end()),
      no_endings_(tests_.size()),
      job_{job.suite, tests_, job.first_number, no_endings_} {
  for (std::size_t index = 0; index < tests_.size(); ++index) {
    const model::TestResult& result = results[index];
    // Each input of a sweep counts its cycles from zero.
    std::uint64_t longest = result.cycles - result.sweep_cycles();
    for (const model::SweepFigures& sweep : result.sweeps) {
      longest = std::max(longest, sweep.tally.most_cycles);
      sweep_inputs_ += sweep.all_inputs;
    }
    set_limit(index, multiplied(longest) + spare_cycles);
    cycles_ += result.cycles;
  }
}

void LimitedJob::set_limit(std::size_t index, std::uint64_t limit) {
  tests_[index].cycle_limit = std::min(limit, original_.tests[index].cycle_limit.value_or(cpu::no_cycle_limit));
}

bool LimitedJob::raise_limit(std::size_t index) {
  const std::uint64_t limit = tests_[index].cycle_limit.value_or(0);
  set_limit(index, multiplied(limit));
  return tests_[index].cycle_limit > limit;
}

std::optional<LimitedJob::Failure> LimitedJob::run(Seat& seat, Sweeps sweeps) const {
  for (std::size_t index = 0; index < tests_.size(); ++index) {
    const model::Test& test = tests_[index];
    if (test.skip) continue;
    const Attempt attempt =
        seat.run(job_, index, {.sweep_ending = sweeps == Sweeps::passed_over ? &no_endings_[index] : nullptr});
    if (!attempt.result.failures.empty())
      return Failure{index, attempt.result.cycles > test.cycle_limit, attempt.questions.sweep_ending};
    if (racing_call(test) != nullptr && !survives_interrupts(job_, index, seat)) return Failure{index};
  }
  return std::nullopt;
}

void LimitedJob::repeat(Seat& seat, const Failure& failure) const {
  seat.run(job_, failure.index, {.sweep_ending = &failure.sweep_ending});
}

std::optional<LimitedJob::Failure> TrialSeats::run(const LimitedJob& job, std::vector<model::Patch> patches) {
  const model::MachineSetup* setup = std::ranges::find(job.tests(), false, &model::Test::skip)->machine.get();
  if (++runs_ > runs_per_seat * seats_.size() || (seats_.size() == max_seats && !seats_.contains(setup))) {
    seats_.clear();
    runs_ = 0;
  }
  auto seat = seats_.find(setup);
  if (seat == seats_.end()) seat = seats_.emplace(setup, backend::make_sim(settings_, cancelled_)).first;
  seat->second.patch(std::move(patches));
  return job.run(seat->second);
}

}  // namespace test65::run
