#include "lanes/index_lanes.h"

#include <algorithm>
#include <numeric>

#include "lanes/kernels.h"

namespace test65::lanes {
namespace {

constexpr std::uint64_t max_period = 0x2000;

}  // namespace

IndexLanes::IndexLanes(const model::Sweep& sweep, std::size_t variable, std::size_t size)
    : inputs_(sweep),
      variable_(variable),
      size_(size),
      is_sampled_(sweep.samples.has_value()),
      choices_(sweep.variables[variable].last_index + 1) {
  if (is_sampled_ || inputs_.run_length(variable) * choices_ > max_period) return;
  period_ = inputs_.run_length(variable) * choices_;
  pattern_.resize((period_ + batch_lanes) * size);
  compute(pattern_.data(), size, 0, period_ + batch_lanes);
}

template <typename T>
void IndexLanes::compute(T* lanes, std::uint64_t first, std::size_t count) const {
  if (is_sampled_) {
    for (std::size_t lane = 0; lane < count; ++lane)
      lanes[lane] = static_cast<T>(inputs_.index_of(first + lane, variable_));
    return;
  }
  const std::uint64_t run_length = inputs_.run_length(variable_);
  std::uint64_t index = first / run_length % choices_;
  for (std::uint64_t done_of_run = first % run_length; count > 0; done_of_run = 0) {
    const std::size_t length =
        std::min<std::uint64_t>(count, run_length == 1 ? choices_ - index : run_length - done_of_run);
    if (run_length == 1) {
      std::iota(lanes, lanes + length, static_cast<T>(index));
    } else {
      std::fill_n(lanes, length, static_cast<T>(index));
    }
    lanes += length;
    count -= length;
    index = run_length == 1 || index + 1 == choices_ ? 0 : index + 1;
  }
}

void IndexLanes::compute(std::uint8_t* lanes, std::size_t size, std::uint64_t first, std::size_t count) const {
  with_size(size, [&]<typename T>(T) { compute(reinterpret_cast<T*>(lanes), first, count); });
}

void IndexLanes::fill(std::uint8_t* lanes, std::uint64_t first, std::size_t count) const {
  if (period_ == 0) return compute(lanes, size_, first, count);
  std::copy_n(&pattern_[first % period_ * size_], count * size_, lanes);
}

}  // namespace test65::lanes
