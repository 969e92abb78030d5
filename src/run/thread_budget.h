#pragma once

#include <atomic>
#include <mutex>
#include <thread>

namespace test65::run {

/// The threads of a run, which tests, sweeps and race searches share. The first has been taken.
class ThreadBudget {
 public:
  /// 0 for one on each core.
  explicit ThreadBudget(unsigned size) : size_(size) {}

  unsigned size() {
    // Counting the cores reads a file, which most runs need not.
    std::call_once(is_counted_, [this] { size_ = size_ != 0 ? size_ : std::thread::hardware_concurrency(); });
    return size_;
  }

  /// Even if none is spare.
  void take() { ++taken_; }

  bool take_if_spare() {
    for (unsigned taken = taken_; taken < size();) {
      if (taken_.compare_exchange_weak(taken, taken + 1)) return true;
    }
    return false;
  }

  void give_back() { --taken_; }

 private:
  std::once_flag is_counted_;
  unsigned size_;
  std::atomic<unsigned> taken_ = 1;
};

}  // namespace test65::run
