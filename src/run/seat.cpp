#include "run/seat.h"

#include <utility>

namespace test65::run {

std::vector<Job> make_jobs(const model::Plan& plan, bool shared_state, std::span<SweepEnding> sweep_endings) {
  std::vector<Job> jobs;
  std::size_t number = 0;
  for (const model::Suite& suite : plan.suites) {
    const std::size_t length = shared_state && suite.can_share_state ? suite.tests.size() : 1;
    for (std::size_t first = 0; first < suite.tests.size(); first += length, number += length) {
      jobs.push_back(
          {&suite, std::span(suite.tests).subspan(first, length), number, sweep_endings.subspan(number, length)});
    }
  }
  return jobs;
}

Attempt Seat::run(const Job& job, std::size_t index, RunMode mode) {
  bool is_fresh = job_ != &job || next_ > index;
  if (is_fresh) next_ = 0;
  job_ = mode.at_each_point ? nullptr : &job;
  mode.stops_exactly = mode.stops_exactly || job.tests.size() > 1;
  for (;;) {
    const model::Test& test = job.tests[next_++];
    if (test.skip) continue;
    std::exchange(is_fresh, false) ? backend_->start_fresh(*test.machine) : backend_->carry_over(*test.machine);
    if (next_ > index) return run_test(*job.suite, test, *backend_, mode);
    run_test(*job.suite, test, *backend_,
             {.stops_exactly = true, .sweep_ending = &job.sweep_endings[next_ - 1], .is_unwanted = mode.is_unwanted});
  }
}

}  // namespace test65::run
