#include "run/runner.h"

#include <atomic>
#include <chrono>
#include <future>

#include "run/ordered_results.h"
#include "run/race.h"

namespace test65::run {
namespace {

using Clock = std::chrono::steady_clock;

/// A run that is over sooner than this is not worth a second machine.
constexpr std::chrono::microseconds helper_delay(1000);

class Runner {
 public:
  Runner(const model::Plan& plan, const RunOptions& options, model::ResultSinks sinks)
      : options_(options),
        sweep_endings_(plan.test_count()),
        jobs_(make_jobs(plan, options.shared_state, sweep_endings_)),
        results_(plan, sinks, options.fail_fast),
        threads_(options.threads) {}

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
    return results_.finish(cancellation_.is_interrupted);
  }

 private:
  void lead_helpers() {
    const std::size_t wanted = threads_.size();
    std::vector<std::future<void>> others;
    for (std::size_t running = 2; running < std::min(wanted, jobs_.size()); ++running) {
      others.push_back(std::async(std::launch::async, [this] { help(); }));
    }
    if (wanted > 1) help();
    for (std::future<void>& other : others) other.get();
  }

  void help() {
    threads_.take();
    work();
  }

  void work() {
    model::PlanMeasurements measurements{options_.measurements != nullptr ? options_.measurements->detail : Detail()};
    try {
      take_jobs(options_.measurements != nullptr ? &measurements : nullptr);
    } catch (...) {
      cancelled_ = true;
      throw;
    }
    threads_.give_back();
    const std::lock_guard lock(measurements_mutex_);
    if (options_.measurements != nullptr) options_.measurements->add(measurements);
  }

  void take_jobs(model::PlanMeasurements* measurements) {
    Seat seat(backend::make_sim(options_.sim, cancelled_, measurements));
    // Failed tests run again here. It trails behind, so that a suite with shared state is replayed only once.
    Seat second_seat = make_second_seat();
    for (std::size_t taken = 0; (taken = next_job_++) < jobs_.size();) {
      const Job& job = jobs_[taken];
      for (std::size_t index = 0; index < job.tests.size(); ++index) {
        if (!hand_in(job.first_number + index, result_of(job, index, seat, second_seat, measurements))) return;
      }
    }
  }

  /// False if the thread is to stop. An interrupted one goes on until it has a failure to show for that.
  bool hand_in(std::size_t number, model::TestResult result) {
    const bool is_cancelled = cancelled_;
    if (is_cancelled && !cancellation_.is_interrupted) return false;
    const bool is_last = is_cancelled && result.verdict == model::Verdict::failed;
    if (results_.add(number, std::move(result))) return !is_last;
    cancelled_ = true;
    return false;
  }

  Attempt first_run(const Job& job, std::size_t index, Seat& seat) {
    const auto help_sweep = [&](const SweepHelp& help) {
      const SweepEnding none;
      Seat(backend::make_sim(options_.sim, cancelled_))
          .run(job, index, {.sweep_ending = &none, .help = &help, .is_unwanted = &help.is_unwanted});
    };
    const auto show_progress = [&](model::SweepProgress progress) {
      progress.test = &job.tests[index];
      results_.show_progress(progress);
    };
    // A trace or a count must have each input once, and none after a failing one.
    const bool can_spread = !options_.tracing.is_on() && options_.measurements == nullptr;
    const SweepSupport support{can_spread ? &threads_ : nullptr, std::cref(help_sweep), std::cref(show_progress),
                               options_.wants_histograms};
    Attempt attempt = seat.run(job, index, {.tracing = &options_.tracing, .sweep_support = &support});
    job.sweep_endings[index] = attempt.questions.sweep_ending;
    return attempt;
  }

  /// What runs there is left out of the JIT's reports, and is counted only in `measurements`.
  Seat make_second_seat(model::PlanMeasurements* measurements = nullptr) {
    backend::SimSettings settings = options_.sim;
    settings.engine.jit = {.verifies = settings.engine.jit.verifies};
    return Seat(backend::make_sim(std::move(settings), cancelled_, measurements));
  }

  /// Takes away what the first run did twice, or should not have done. Runs are deterministic, so more of them tell.
  void correct(model::PlanMeasurements& measurements, const Job& job, std::size_t index, const Questions& questions) {
    const auto add_run = [&](const RunMode& mode, int times) {
      model::PlanMeasurements of_run{measurements.detail};
      make_second_seat(&of_run).run(job, index, mode);
      measurements.add(of_run, times);
    };
    if (questions.ran_past_fault) {
      add_run({.stops_exactly = true}, 1);
      add_run({}, -1);
    }
    const SweepEnding without_inputs{questions.sweep_ending.sweep};
    const RunMode outside_sweeps{.stops_exactly = true, .sweep_ending = &without_inputs};
    // The search tried the failing input, and the test then ran it for its report.
    if (questions.sweep_ending.failing_input) {
      add_run(outside_sweeps, 1);
      add_run({.stops_exactly = true, .sweep_ending = &questions.sweep_ending}, -1);
    }
    // Every shard runs the statements outside the sweeps, and the first counts them.
    if (job.tests[index].shard.index > 1) add_run(outside_sweeps, -1);
  }

  model::TestResult explain(Attempt attempt, const Job& job, std::size_t index, Seat& second_seat) {
    model::TestResult result = std::move(attempt.result);
    const Questions& questions = attempt.questions;
    if (questions.any() && !cancelled_) {
      model::TestResult explained = second_seat.run(job, index, {.questions = &questions}).result;
      if (options_.tracing.print) explained.trace.clear();
      explained.output = result.output;
      explained.verdict = result.verdict;
      explained.sweeps = result.sweeps;
      // The cycles are the second run's, since only that stops at once when a rule is broken.
      if (!cancelled_) result = std::move(explained);
    }
    return result;
  }

  /// Only a merge can tell that no shard had an input left, and it cannot run the test.
  void add_endings_of_empty_parts(std::span<model::SweepFigures> passed, const Job& job, std::size_t index,
                                  Seat& second_seat) {
    for (const model::Statement& statement : job.tests[index].body) {
      if (passed.empty()) return;
      const SweepEnding ending{std::get_if<model::Sweep>(&statement.action)};
      if (ending.sweep == nullptr) continue;
      if (passed.front().tally.inputs == 0) {
        passed.front().if_none_left = std::make_shared<model::TestResult>(
            explain(second_seat.run(job, index, {.sweep_ending = &ending}), job, index, second_seat));
      }
      passed = passed.subspan(1);
    }
  }

  model::TestResult result_of(const Job& job, std::size_t index, Seat& seat, Seat& second_seat,
                              model::PlanMeasurements* measurements) {
    const model::Test& test = job.tests[index];
    if (test.skip) return {job.suite, &test};
    const Clock::time_point start = Clock::now();
    Attempt attempt = first_run(job, index, seat);
    if (measurements != nullptr) correct(*measurements, job, index, attempt.questions);
    model::TestResult result = explain(std::move(attempt), job, index, second_seat);
    add_endings_of_empty_parts(result.sweeps, job, index, second_seat);
    result.cycles += result.sweep_cycles();
    if (result.failures.empty() && racing_call(test) != nullptr) {
      result.failures = RaceFinder([this] { return make_second_seat(); }, threads_).find(job, index, second_seat);
      if (cancelled_) result.failures = {{.span = racing_call(test)->span, .label = "was interrupted"}};
      if (!result.failures.empty()) result.verdict = model::Verdict::failed;
    }
    result.seconds = std::chrono::duration<double>(Clock::now() - start).count();
    result.suite = job.suite;
    result.test = &test;
    if (options_.judge) options_.judge(result);
    return result;
  }

  const RunOptions& options_;
  std::vector<SweepEnding> sweep_endings_;
  std::vector<Job> jobs_;
  OrderedResults results_;
  std::mutex measurements_mutex_;
  std::atomic<std::size_t> next_job_ = 0;
  ThreadBudget threads_;
  Cancellation own_cancellation_;
  Cancellation& cancellation_ = options_.cancellation != nullptr ? *options_.cancellation : own_cancellation_;
  std::atomic<bool>& cancelled_ = cancellation_.is_cancelled;
};

}  // namespace

model::Totals run_plan(const model::Plan& plan, const RunOptions& options, model::ResultSinks sinks) {
  return Runner(plan, options, sinks).run();
}

}  // namespace test65::run
