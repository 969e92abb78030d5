#pragma once

// Counts how many inputs took each number of cycles. From 4,096 up, numbers are rounded down to ten significant bits,
// so that its size does not grow with the inputs.

#include <bit>
#include <cstdint>
#include <map>
#include <vector>

namespace test65::model {

/// From cycles to inputs.
using Histogram = std::map<std::uint64_t, std::uint64_t>;

class CycleCounter {
 public:
  /// Neighbouring inputs tend to take the same time, and are counted in different rows so as not to wait for each
  /// other.
  void add(std::uint64_t cycles, std::size_t input) {
    if (cycles < exact_limit) {
      ++exact_[cycles * rows + input % rows];
    } else {
      const auto dropped_bits = std::bit_width(cycles) - 10;
      ++rounded_[cycles >> dropped_bits << dropped_bits];
    }
  }

  void add_to(Histogram& histogram) const {
    for (std::size_t at = 0; at < exact_.size(); ++at) {
      if (exact_[at] != 0) histogram[at / rows] += exact_[at];
    }
    for (const auto& [cycles, inputs] : rounded_) histogram[cycles] += inputs;
  }

 private:
  static constexpr std::size_t exact_limit = 4096;
  static constexpr std::size_t rows = 4;

  std::vector<std::uint64_t> exact_ = std::vector<std::uint64_t>(exact_limit * rows);
  Histogram rounded_;
};

}  // namespace test65::model
