#pragma once

// Runs a job for its verdict alone, on a program that may be patched.

#include "run/runner.h"
#include "run/seat.h"

namespace test65::run {

/// A job, as copies of its tests whose cycle limits stop a mutant that runs away.
class LimitedJob {
 public:
  /// `results` are those of its tests, which have passed.
  LimitedJob(const Job& job, std::span<const model::TestResult> results);
  LimitedJob(const LimitedJob&) = delete;
  LimitedJob& operator=(const LimitedJob&) = delete;
  ~LimitedJob() = default;

  struct Failure {
    std::size_t index = 0;
    bool passed_limit = false;
    SweepEnding sweep_ending{};
  };

  enum class Sweeps : std::uint8_t { searched, passed_over };

  /// The first test that fails.
  std::optional<Failure> run(Seat& seat, Sweeps sweeps = Sweeps::searched) const;
  /// Runs just the input that a sweep failed with.
  void repeat(Seat& seat, const Failure& failure) const;
  /// False if the test already has its own limit.
  bool raise_limit(std::size_t index);

  const Job& original() const { return original_; }
  std::span<const model::Test> tests() const { return tests_; }
  /// Without a mutant.
  std::uint64_t cycles() const { return cycles_; }
  std::uint64_t sweep_inputs() const { return sweep_inputs_; }

 private:
  void set_limit(std::size_t index, std::uint64_t limit);

  Job original_;
  std::vector<model::Test> tests_;
  std::vector<SweepEnding> no_endings_;
  Job job_;
  std::uint64_t cycles_ = 0;
  std::uint64_t sweep_inputs_ = 0;
};

/// One thread's machines.
class TrialSeats {
 public:
  TrialSeats(const backend::SimSettings& settings, const std::atomic<bool>& cancelled)
      : settings_(settings), cancelled_(cancelled) {}

  std::optional<LimitedJob::Failure> run(const LimitedJob& job, std::vector<model::Patch> patches);

 private:
  const backend::SimSettings& settings_;
  const std::atomic<bool>& cancelled_;
  std::map<const model::MachineSetup*, Seat> seats_;
  std::size_t runs_ = 0;
};

}  // namespace test65::run
