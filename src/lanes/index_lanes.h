#pragma once

// Fills lanes with where one variable is in its domain, for a run of inputs.

#include <vector>

#include "model/sweep_inputs.h"

namespace test65::lanes {

/// Inputs are tried this many at a time, so that what an operation needs is still in the first-level cache.
constexpr std::size_t batch_lanes = 2048;

class IndexLanes {
 public:
  IndexLanes(const model::Sweep& sweep, std::size_t variable, std::size_t size);

  /// `count` is at most `batch_lanes`.
  void fill(std::uint8_t* lanes, std::uint64_t first, std::size_t count) const;

 private:
  template <typename T>
  void compute(T* lanes, std::uint64_t first, std::size_t count) const;
  void compute(std::uint8_t* lanes, std::size_t size, std::uint64_t first, std::size_t count) const;

  model::SweepInputs inputs_;
  std::size_t variable_;
  std::size_t size_;
  bool is_sampled_;
  std::uint64_t choices_;
  /// If the indexes repeat soon, after how many inputs, and those for a batch more than that.
  std::uint64_t period_ = 0;
  std::vector<std::uint8_t> pattern_;
};

}  // namespace test65::lanes
