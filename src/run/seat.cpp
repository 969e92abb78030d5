#include "run/seat.h"

#include <utility>

namespace test65::run {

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
    run_test(*job.suite, test, *backend_, {.stops_exactly = true});
  }
}

}  // namespace test65::run
