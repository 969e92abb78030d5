#include "run/runner.h"

#include <atomic>
#include <chrono>
#include <future>
#include <thread>

#include "backend/sim/sim.h"
#include "run/ordered_results.h"

namespace test65::run {
namespace {

using Clock = std::chrono::steady_clock;

/// A run that is over sooner than this is not worth a second machine.
constexpr std::chrono::microseconds helper_delay(1000);

/// Tests that run in order on one machine.
struct Job {
  const model::Suite* suite;
  std::span<const model::Test> tests;
  std::size_t first_number;
};

std::vector<Job> make_jobs(const model::Plan& plan, bool shared_state) {
  std::vector<Job> jobs;
  std::size_t number = 0;
  for (const model::Suite& suite : plan.suites) {
    const std::size_t length = shared_state && suite.can_share_state ? suite.tests.size() : 1;
    for (std::size_t first = 0; first < suite.tests.size(); first += length, number += length) {
      jobs.push_back({&suite, std::span(suite.tests).subspan(first, length), number});
    }
  }
  return jobs;
}

/// A back end, and how far into a job it is.
class Seat {
 public:
  explicit Seat(std::unique_ptr<backend::Backend> backend) : backend_(std::move(backend)) {}

  /// Starts the machine for a test, after running those before it in its job that it has not run.
  backend::Backend& prepare(const Job& job, std::size_t index) {
    if (job_ != &job || next_ > index) {
      job_ = &job;
      next_ = 0;
      is_fresh_ = true;
    }
    for (;; ++next_) {
      const model::Test& test = job.tests[next_];
      if (test.skip) continue;
      std::exchange(is_fresh_, false) ? backend_->start_fresh(*test.machine) : backend_->carry_over(*test.machine);
      if (next_ == index) break;
      run_test(*job.suite, test, *backend_);
    }
    ++next_;
    return *backend_;
  }

 private:
  std::unique_ptr<backend::Backend> backend_;
  const Job* job_ = nullptr;
  std::size_t next_ = 0;
  bool is_fresh_ = true;
};

class Runner {
 public:
  Runner(const model::Plan& plan, const RunOptions& options, model::ResultSinks sinks)
      : options_(options), jobs_(make_jobs(plan, options.shared_state)), results_(plan, sinks, options.fail_fast) {}

  model::Totals run() {
    std::promise<void> all_taken;
    std::future<void> helpers;
    if (jobs_.size() > 1 && options_.threads != 1 && !options_.tracing.is_on()) {
      helpers = std::async(std::launch::async, [this, taken = all_taken.get_future()] {
        if (taken.wait_for(helper_delay) == std::future_status::timeout) lead_helpers();
      });
    }
    work();
    all_taken.set_value();
    if (helpers.valid()) helpers.get();
    return results_.finish();
  }

 private:
  void lead_helpers() {
    const std::size_t wanted = options_.threads != 0 ? options_.threads : std::thread::hardware_concurrency();
    std::vector<std::future<void>> others;
    for (std::size_t running = 2; running < std::min(wanted, jobs_.size()); ++running) {
      others.push_back(std::async(std::launch::async, [this] { work(); }));
    }
    if (wanted > 1) work();
    for (std::future<void>& other : others) other.get();
  }

  void work() {
    model::InstructionCounts counts;
    try {
      take_jobs(options_.counts != nullptr ? &counts : nullptr);
    } catch (...) {
      cancelled_ = true;
      throw;
    }
    const std::lock_guard lock(counts_mutex_);
    for (const auto& [origin, count] : counts) (*options_.counts)[origin] += count;
  }

  void take_jobs(model::InstructionCounts* counts) {
    Seat seat(backend::make_sim(options_.engine, cancelled_, counts));
    // Failed tests run again here. It trails behind, so that a suite with shared state is replayed only once.
    Seat second_seat(backend::make_sim({options_.engine.kind}, cancelled_));
    for (std::size_t taken = 0; !cancelled_ && (taken = next_job_++) < jobs_.size();) {
      const Job& job = jobs_[taken];
      for (std::size_t index = 0; index < job.tests.size() && !cancelled_; ++index) {
        model::TestResult result = result_of(job, index, seat, second_seat);
        if (cancelled_ || !results_.add(job.first_number + index, std::move(result))) cancelled_ = true;
      }
    }
  }

  model::TestResult result_of(const Job& job, std::size_t index, Seat& seat, Seat& second_seat) {
    const model::Test& test = job.tests[index];
    if (test.skip) return {job.suite, &test};
    const Clock::time_point start = Clock::now();
    auto [result, questions] = run_test(*job.suite, test, seat.prepare(job, index), options_.tracing);
    result.seconds = std::chrono::duration<double>(Clock::now() - start).count();
    if (questions.any() && !cancelled_) {
      model::TestResult explained = investigate(test, second_seat.prepare(job, index), questions);
      result.failures = std::move(explained.failures);
      if (!options_.tracing.print) result.trace = std::move(explained.trace);
    }
    result.suite = job.suite;
    result.test = &test;
    return result;
  }

  const RunOptions& options_;
  std::vector<Job> jobs_;
  OrderedResults results_;
  std::mutex counts_mutex_;
  std::atomic<std::size_t> next_job_ = 0;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace

model::Totals run_plan(const model::Plan& plan, const RunOptions& options, model::ResultSinks sinks) {
  return Runner(plan, options, sinks).run();
}

}  // namespace test65::run
