#pragma once

// Finds the first instruction of a call before which an interrupt makes the test fail. Each thread steps through the
// call once, and at the points that it takes, runs the rest of the test from a snapshot.

#include "run/seat.h"

namespace test65::run {

/// The work grows with their square.
constexpr std::size_t max_race_points = 200'000;

/// The call of a test that must survive an interrupt, or null.
const model::Statement* racing_call(const model::Test& test);

class RaceFinder {
 public:
  RaceFinder(std::function<Seat()> make_seat, ThreadBudget& threads)
      : make_seat_(std::move(make_seat)), threads_(threads) {}

  /// For a test that passes undisturbed. Empty if it passes with an interrupt anywhere.
  std::vector<model::Failure> find(const Job& job, std::size_t index, Seat& seat) const;

 private:
  std::size_t first_failing_point(const Job& job, std::size_t index, Seat& seat, std::size_t points) const;

  std::function<Seat()> make_seat_;
  ThreadBudget& threads_;
};

}  // namespace test65::run
