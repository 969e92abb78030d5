#include "run/sweep/sweep.h"

#include "base/format.h"

namespace test65::run {
namespace {

Fault interruption(const model::Sweep& sweep, InputRange range, std::uint64_t passed_until, const Span& span) {
  const std::uint64_t passed = passed_until - range.begin;
  Fault fault{span, format("was interrupted after {} of {}", with_commas(passed),
                           counted(range.end - range.begin, sweep.samples ? "sampled input" : "input"))};
  if (passed > 0)
    fault.notes.push_back(format("every input before {} passed", describe(sweep, input_at(sweep, passed_until))));
  return fault;
}

}  // namespace

std::variant<PassedSweep, SweepEnding> judge_sweep(SweepWorker& worker, const Span& span, model::Shard shard,
                                                   const SweepSupport* support) {
  const model::Sweep& sweep = worker.sweep();
  const std::uint64_t count = model::SweepInputs(sweep).count();
  const InputRange range{shard.begin_of(count), shard.end_of(count)};
  const auto [passed_until, tally, touched_listed_io, histogram] = search(worker, range, support);
  if (passed_until == range.end) {
    // Another shard may have inputs left.
    if (tally.inputs == 0 && shard.is_whole()) return SweepEnding{&sweep};
    return PassedSweep{
        {tally, describe(sweep, input_at(sweep, tally.slowest)), sweep.samples.has_value(), count, nullptr, histogram},
        touched_listed_io};
  }
  Input failing = input_at(sweep, passed_until);
  if (sweep.samples) failing = shrink(failing, [&](const Input& input) { return worker.try_input(input).has_failed; });
  if (worker.is_cancelled()) throw interruption(sweep, range, passed_until, span);
  return SweepEnding{&sweep, std::move(failing)};
}

model::Failure failure_of(const SweepEnding& ending, const Span& span) {
  if (!ending.failing_input) return {.span = span, .label = "has no input left after `assume`, so it proves nothing"};
  return {model::Failure::Kind::assertion, span,
          format("fails with {}{}", describe(*ending.sweep, *ending.failing_input),
                 ending.sweep->samples ? "; the sweep was sampled" : "")};
}

bool has_call(const model::Sweep& sweep) {
  return std::ranges::any_of(*sweep.body, [](const model::Statement& statement) {
    return std::holds_alternative<model::Call>(statement.action);
  });
}

}  // namespace test65::run
