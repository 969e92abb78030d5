#include "lanes/sweeper.h"

#include <algorithm>

#include "base/format.h"
#include "jit/verifier.h"

namespace test65::lanes {
namespace {

// Rough times in nanoseconds. They only decide which way an input is tried.
constexpr double input_time = 50;
constexpr double cycle_time = 0.06;
constexpr double least_recording_time = 100'000;
constexpr double recording_time_per_operation = 150;
constexpr std::array<double, 3> time_per_work = {0.03, 0.015, 0.007};  // by InstructionSet

/// Of the operations in a recording. The rest work out flags that nothing reads.
constexpr double needed_share = 0.4;

/// The samples of this many operations take about 30 MB.
constexpr std::size_t max_operations = 80'000;
constexpr std::size_t min_operations = 2'000;

/// The first learns the order of the code, and the next may find more of it.
constexpr int max_attempts = 3;

/// The others come from across the whole sweep.
constexpr std::size_t replaced_samples = sample_count * 3 / 4;

std::string describe(const Outcome& outcome) {
  return outcome.has_failed ? "fails" : outcome.cycles ? format("passes in {} cycles", *outcome.cycles) : "is dropped";
}

}  // namespace

Sweeper::Sweeper(const model::Sweep& sweep, Start start, Settings settings)
    : sweep_(sweep),
      start_(std::move(start)),
      settings_(std::move(settings)),
      input_count_(model::SweepInputs(sweep).count()),
      patience_(settings_.verifies ? 0 : least_recording_time) {
  // Multiples of the golden ratio spread evenly, whatever the sizes of the variables.
  constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;
  for (std::size_t at = 0; at < sample_count; ++at) {
    const std::uint64_t spread = at * golden;
    samples_[at] = (spread ^ spread >> 29) % input_count_;
  }
  samples_[1] = input_count_ - 1;
}

Sweeper::~Sweeper() {
  if (settings_.on_finished) settings_.on_finished(statistics_);
}

void Sweeper::choose_samples() {
  for (std::size_t at = 0; at < std::min<std::uint64_t>(alone_count_, new_samples); ++at) {
    samples_[sample_count - 1 - (statistics_.recordings * new_samples + at) % replaced_samples] = alone_[at];
  }
}

void Sweeper::record() {
  choose_samples();
  ++statistics_.recordings;
  const double time_alone = alone_count_ > 0 ? alone_time_ / static_cast<double>(alone_count_) : input_time;
  const double lane_time = time_per_work[static_cast<std::size_t>(settings_.instruction_set)];
  // It is not worth a tenth of the sweep's time.
  const double affordable = static_cast<double>(input_count_) * time_alone / 10 / recording_time_per_operation;
  const double per_sample = time_alone / sample_count / (lane_time * needed_share);
  const auto operations = static_cast<std::size_t>(std::clamp<double>(affordable, min_operations, max_operations));
  double time = 0;
  program_.reset();
  for (int attempt = 1;; ++attempt) {
    Recording recording(start_, settings_.instruction_set);
    Budget budget{operations, 2 * operations, static_cast<std::size_t>(per_sample)};
    const Outputs outputs = record_sweep(recording, sweep_, samples_, order_, budget);
    const std::size_t effort = recording.graph.size() + 2 * operations - budget.instructions;
    time += least_recording_time + recording_time_per_operation * static_cast<double>(effort);
    if (order_.update() && attempt < max_attempts) continue;
    const auto settled = static_cast<double>((~recording.graph.samples_where(outputs.is_left_over)).count());
    auto program = std::make_unique<Program>(recording.graph, outputs, sweep_);
    const bool pays = static_cast<double>(program->work()) * lane_time < time_alone * settled / sample_count;
    if (pays || settings_.verifies) program_ = std::move(program);
    break;
  }
  alone_count_ = 0;
  alone_time_ = 0;
  // Where recording does not help, it takes an ever smaller share of the time.
  patience_ = time * (1 + static_cast<double>(statistics_.recordings));
}

bool Sweeper::passes_alone(std::uint64_t input, Totals totals, const TryAlone& try_alone) {
  const Outcome outcome = try_alone(input);
  if (outcome.has_failed) return false;
  if (outcome.cycles) totals.tally.add(input, *outcome.cycles);
  if (outcome.cycles && totals.counter != nullptr) totals.counter->add(*outcome.cycles, input);
  alone_time_ += input_time + cycle_time * static_cast<double>(outcome.cycles.value_or(0));
  // Those that are kept lie ever further apart.
  const std::uint64_t count = ++alone_count_;
  if (count <= new_samples) alone_[count - 1] = input;
  if (count > new_samples && count % (count / new_samples) == 0) alone_[input * 0x9E3779B97F4A7C15 >> 61] = input;
  return true;
}

void Sweeper::verify(std::uint64_t first, std::size_t lane, const TryAlone& try_alone) {
  const Outcome in_lane{false, program_->is_counted(lane) ? std::optional(program_->cycles(lane)) : std::nullopt};
  const Outcome alone = try_alone(first + lane);
  if (alone.has_failed || alone.cycles != in_lane.cycles) {
    throw jit::Mismatch(format("lanes and the scalar engine disagree\ninput number {} {} in a lane, and {} alone\n",
                               first + lane, describe(in_lane), describe(alone)));
  }
  ++statistics_.verified_inputs;
}

std::optional<std::uint64_t> Sweeper::try_batch(std::uint64_t first, std::size_t count, Totals totals,
                                                const TryAlone& try_alone) {
  const Summary& summary = program_->run(first, count);
  statistics_.lane_inputs += summary.counted;
  statistics_.lane_cycles += summary.total;
  model::SweepTally batch{summary.counted, summary.least, summary.most, summary.total, first + count};
  if (summary.counted > 0 &&
      (totals.tally.inputs == 0 || summary.most > totals.tally.most_cycles || totals.tally.slowest > first)) {
    std::size_t lane = 0;
    while (!program_->is_counted(lane) || program_->cycles(lane) != summary.most) ++lane;
    batch.slowest = first + lane;
  }
  totals.tally.add(batch);
  if (totals.counter != nullptr) program_->count_cycles(count, *totals.counter);
  for (std::size_t lane = 0; lane < count && (summary.has_left_over || settings_.verifies); ++lane) {
    if (program_->is_left_over(lane)) {
      if (!passes_alone(first + lane, totals, try_alone)) return first + lane;
    } else if (settings_.verifies) {
      verify(first, lane, try_alone);
    }
  }
  return std::nullopt;
}

std::optional<std::uint64_t> Sweeper::try_inputs(std::uint64_t first, std::uint64_t count, Totals totals,
                                                 const TryAlone& try_alone) {
  for (const std::uint64_t end = first + count; first < end;) {
    if (alone_time_ >= patience_) record();
    const std::size_t batch = std::min<std::uint64_t>(end - first, batch_lanes) / chunk_lanes * chunk_lanes;
    if (program_ && batch > 0) {
      if (const auto failing = try_batch(first, batch, totals, try_alone)) return failing;
      first += batch;
    } else if (!passes_alone(first++, totals, try_alone)) {
      return first - 1;
    }
  }
  return std::nullopt;
}

}  // namespace test65::lanes
