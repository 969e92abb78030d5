#pragma once

// Finds which instructions a job runs.

#include "run/mutation/targets.h"
#include "run/mutation/trial.h"

namespace test65::run {

class ReachFinder {
 public:
  ReachFinder(const backend::SimSettings& settings, const std::atomic<bool>& cancelled)
      : settings_(settings), cancelled_(cancelled) {}

  /// Of a huge sweep it sees only a few inputs. It raises any limit that the job passes without a mutant.
  model::PlanMeasurements measure(LimitedJob& job) const;

  /// The targets that were measured, and those that the other inputs of a huge sweep reach.
  std::set<std::size_t> reached(const LimitedJob& job, const model::PlanMeasurements& measured,
                                const MutationTargets& targets) const;

 private:
  template <typename Act>
  void measuring(model::PlanMeasurements& measurements, Act act) const;

  const backend::SimSettings& settings_;
  const std::atomic<bool>& cancelled_;
};

}  // namespace test65::run
