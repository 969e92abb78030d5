#include "run/sweep/worker.h"

namespace test65::run {

SweepWorker::SweepWorker(const model::Sweep& sweep, SweepSite& site, std::atomic<bool>& is_unwanted)
    : sweep_(sweep),
      inputs_(sweep),
      site_(site),
      backend_(site.backend()),
      evaluator_(site.evaluator()),
      evaluator_at_start_(evaluator_),
      cycles_at_start_(backend_.cycles()),
      restore_(backend_.checkpoint()),
      is_unwanted_(is_unwanted),
      last_variable_(sweep.variables.back()),
      input_(sweep.variables.size()) {
  // Setting lanes up takes as long as about a thousand inputs.
  constexpr std::uint64_t fewest_for_lanes = 1024;
  if (inputs_.count() < fewest_for_lanes) return;
  const std::uint64_t cycle_limit =
      std::min(site.test().cycle_limit.value_or(cpu::no_cycle_limit), cpu::no_cycle_limit);
  lanes_ = backend_.make_sweeper(sweep, {cycle_limit, evaluator_.variables()});
}

std::optional<std::uint64_t> SweepWorker::try_inputs(std::uint64_t first, std::uint64_t count, model::SweepTally& tally,
                                                     model::CycleCounter* counter) {
  if (lanes_) {
    return lanes_->try_inputs(first, count, {tally, counter}, [this](std::uint64_t number) {
      const Trial trial = try_input(number);
      return lanes::Outcome{trial.has_failed, trial.is_dropped ? std::nullopt : std::optional(trial.cycles)};
    });
  }
  for (std::uint64_t number = first; number < first + count; ++number) {
    const Trial trial = try_input(number);
    if (trial.has_failed) return number;
    if (trial.is_dropped) continue;
    tally.add(number, trial.cycles);
    if (counter != nullptr) counter->add(trial.cycles, number);
  }
  return std::nullopt;
}

Trial SweepWorker::try_input(std::uint64_t number) {
  // Counting on saves two divisions for each variable.
  if (number == next_number_ && input_.back() < last_variable_.last_index) {
    evaluator_.set(last_variable_.slot, last_variable_.value_at(++input_.back()));
  } else {
    for (std::size_t at = 0; at < input_.size(); ++at) input_[at] = inputs_.index_of(number, at);
    set_variables(input_);
  }
  if (!sweep_.samples) next_number_ = number + 1;
  return try_variables();
}

Trial SweepWorker::try_input(const Input& input) {
  set_variables(input);
  return try_variables();
}

void SweepWorker::set_variables(const Input& input) {
  next_number_.reset();
  for (std::size_t at = 0; at < input.size(); ++at)
    evaluator_.set(sweep_.variables[at].slot, sweep_.variables[at].value_at(input[at]));
}

inline Trial SweepWorker::try_variables() {
  restore_(0);
  evaluator_.rewind_to(evaluator_at_start_);
  const Trial trial = site_.try_block(*sweep_.body, is_unwanted_);
  touched_listed_io_ |= trial.touched_listed_io;
  if (trial.has_failed) next_number_.reset();
  return trial;
}

void SweepWorker::begin_input(const Input& input) {
  restore_(0);
  evaluator_.rewind_to(evaluator_at_start_);
  set_variables(input);
}

void SweepWorker::rewind() {
  restore_(cycles_at_start_);
  evaluator_.rewind_to(evaluator_at_start_);
}

}  // namespace test65::run
