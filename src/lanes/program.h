#pragma once

// A recording, ready to be run on any inputs: only the operations that its outputs need, in lanes that are reused as
// soon as they are free.

#include <memory_resource>

#include "lanes/index_lanes.h"
#include "lanes/sweep_recorder.h"
#include "model/cycle_histogram.h"

namespace test65::lanes {

class Program {
 public:
  /// Takes the graph's tables.
  Program(Graph& graph, const Outputs& outputs, const model::Sweep& sweep);

  /// `count` is a multiple of `chunk_lanes`, and at most `batch_lanes`.
  const Summary& run(std::uint64_t first, std::size_t count);

  /// After `run`.
  bool is_left_over(std::size_t lane) const { return left_over_[lane] >= set_bit; }
  bool is_counted(std::size_t lane) const { return counted_[lane] >= set_bit; }
  std::uint64_t cycles(std::size_t lane) const { return get(cycles_, cycles_size_, lane); }

  void count_cycles(std::size_t count, model::CycleCounter& counter) const;

  /// How many bytes its operations write for each input, with those that take lanes one by one counted many times.
  std::size_t work() const { return work_; }

 private:
  std::uint8_t* allocate(std::size_t size, std::size_t lanes);
  std::uint8_t* filled_with(const Operation& constant, std::size_t lanes);

  std::pmr::monotonic_buffer_resource memory_;
  Tables tables_;
  std::vector<std::pair<IndexLanes, std::uint8_t*>> inputs_;
  std::vector<Step> steps_;
  Summary summary_;
  const std::uint8_t* counted_ = nullptr;
  const std::uint8_t* left_over_ = nullptr;
  const std::uint8_t* cycles_ = nullptr;
  std::size_t cycles_size_;
  std::size_t work_ = 0;
};

}  // namespace test65::lanes
