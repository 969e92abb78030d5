#pragma once

#include <algorithm>
#include <cstdint>

namespace test65::model {

/// One of the disjoint parts of a run.
struct Shard {
  static constexpr std::uint32_t max_count = 1'000'000;

  /// From 1.
  std::uint32_t index = 1;
  std::uint32_t count = 1;

  bool is_whole() const { return count == 1; }

  /// Its part of `total` numbered things. The parts are in order, and differ in size by at most one.
  std::uint64_t begin_of(std::uint64_t total) const { return taken_by(index - 1, total); }
  std::uint64_t end_of(std::uint64_t total) const { return taken_by(index, total); }

 private:
  std::uint64_t taken_by(std::uint64_t shards, std::uint64_t total) const {
    return total / count * shards + std::min(shards, total % count);
  }
};

}  // namespace test65::model
