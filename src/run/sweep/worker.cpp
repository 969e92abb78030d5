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
      input_(input_at(sweep, 0)) {}

std::optional<std::uint64_t> SweepWorker::try_inputs(std::uint64_t first, std::uint64_t count,
                                                     model::SweepTally& tally) {
  for (std::uint64_t number = first; number < first + count; ++number) {
    const Trial trial = try_input(number);
    if (trial.has_failed) return number;
    if (!trial.is_dropped) tally.add(number, trial.cycles);
  }
  return std::nullopt;
}

Trial SweepWorker::try_input(std::uint64_t number) {
  move_to(number);
  return try_input(input_);
}

Trial SweepWorker::try_input(const Input& input) {
  begin_input(input);
  const Trial trial = site_.try_block(*sweep_.body, is_unwanted_);
  touched_listed_io_ |= trial.touched_listed_io;
  return trial;
}

void SweepWorker::move_to(std::uint64_t number) {
  // Counting on saves two divisions for each variable.
  const bool is_next = std::exchange(number_, number) + 1 == number && !sweep_.samples;
  if (is_next && input_.back()++ < sweep_.variables.back().last_index) return;
  for (std::size_t at = 0; at < input_.size(); ++at) input_[at] = inputs_.index_of(number, at);
}

void SweepWorker::begin_input(const Input& input) {
  restore_(0);
  evaluator_.rewind_to(evaluator_at_start_);
  for (std::size_t at = 0; at < input.size(); ++at)
    evaluator_.set(sweep_.variables[at].slot, sweep_.variables[at].value_at(input[at]));
}

void SweepWorker::rewind() {
  restore_(cycles_at_start_);
  evaluator_.rewind_to(evaluator_at_start_);
}

}  // namespace test65::run
