#include "run/runner.h"

#include <atomic>
#include <chrono>
#include <future>
#include <thread>

#include "run/ordered_results.h"
#include "run/race.h"

namespace test65::run {
namespace {

using Clock = std::chrono::steady_clock;

/// A run that is over sooner than this is not worth a second machine.
constexpr std::chrono::microseconds helper_delay(1000);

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
  unsigned thread_count() const {
    return options_.threads != 0 ? options_.threads : std::thread::hardware_concurrency();
  }

  void lead_helpers() {
    const std::size_t wanted = thread_count();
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
    Seat seat(backend::make_sim(options_.sim, cancelled_, counts));
    // Failed tests run again here. It trails behind, so that a suite with shared state is replayed only once.
    Seat second_seat = make_second_seat();
    for (std::size_t taken = 0; !cancelled_ && (taken = next_job_++) < jobs_.size();) {
      const Job& job = jobs_[taken];
      for (std::size_t index = 0; index < job.tests.size() && !cancelled_; ++index) {
        model::TestResult result = result_of(job, index, seat, second_seat, counts);
        if (cancelled_ || !results_.add(job.first_number + index, std::move(result))) cancelled_ = true;
      }
    }
  }

  /// What runs there is left out of the JIT's reports, and is counted only in `counts`.
  Seat make_second_seat(model::InstructionCounts* counts = nullptr) {
    backend::SimSettings settings = options_.sim;
    settings.engine.jit = {.verifies = settings.engine.jit.verifies};
    return Seat(backend::make_sim(std::move(settings), cancelled_, counts));
  }

  /// Runs are deterministic, so what was counted after a fault is the difference between two more.
  void uncount_after_fault(const Job& job, std::size_t index, model::InstructionCounts& counts) {
    const auto counts_of = [&](const RunMode& mode) {
      model::InstructionCounts of_run;
      make_second_seat(&of_run).run(job, index, mode);
      return of_run;
    };
    for (const auto& [origin, count] : counts_of({.stops_exactly = true})) counts[origin] += count;
    for (const auto& [origin, count] : counts_of({})) counts[origin] -= count;
  }

  model::TestResult result_of(const Job& job, std::size_t index, Seat& seat, Seat& second_seat,
                              model::InstructionCounts* counts) {
    const model::Test& test = job.tests[index];
    if (test.skip) return {job.suite, &test};
    const Clock::time_point start = Clock::now();
    auto [result, questions] = seat.run(job, index, {.tracing = &options_.tracing});
    if (questions.ran_past_fault && counts != nullptr) uncount_after_fault(job, index, *counts);
    if (questions.any() && !cancelled_) {
      model::TestResult explained = second_seat.run(job, index, {.questions = &questions}).result;
      if (options_.tracing.print) explained.trace.clear();
      explained.output = std::move(result.output);
      explained.verdict = result.verdict;
      explained.sweeps = std::move(result.sweeps);
      // The cycles are the second run's, since only that stops at once when a rule is broken.
      result = std::move(explained);
    }
    for (const model::SweepFigures& sweep : result.sweeps) result.cycles += sweep.total_cycles;
    if (result.failures.empty() && racing_call(test) != nullptr) {
      std::call_once(spare_threads_counted_, [this] { spare_threads_ = static_cast<int>(thread_count()) - 1; });
      result.failures = RaceFinder([this] { return make_second_seat(); }, spare_threads_).find(job, index, second_seat);
      if (!result.failures.empty()) result.verdict = model::Verdict::failed;
    }
    result.seconds = std::chrono::duration<double>(Clock::now() - start).count();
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
  /// Counting the cores reads a file, which most runs need not.
  std::once_flag spare_threads_counted_;
  std::atomic<int> spare_threads_ = 0;
};

}  // namespace

model::Totals run_plan(const model::Plan& plan, const RunOptions& options, model::ResultSinks sinks) {
  return Runner(plan, options, sinks).run();
}

}  // namespace test65::run
