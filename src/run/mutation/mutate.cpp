#include "run/mutation/mutate.h"

#include <chrono>
#include <deque>
#include <future>
#include <numeric>

#include "run/mutation/reach.h"

namespace test65::run {
namespace {

using Status = model::MutantStatus;
using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr auto progress_delay = 500ms;
constexpr auto progress_interval = 100ms;

class Campaign {
 public:
  Campaign(const model::Plan& plan, std::span<const model::TestResult> results, const RunOptions& run,
           const MutationOptions& options)
      : plan_(plan), run_(run), options_(options), no_endings_(plan.test_count()) {
    for (const Job& job : make_jobs(plan, run.shared_state, no_endings_)) {
      if (std::ranges::all_of(job.tests, &model::Test::skip)) continue;
      jobs_.emplace_back(job, results.subspan(job.first_number, job.tests.size()));
    }
  }

  model::MutationResults run() {
    std::vector<model::PlanMeasurements> measured(jobs_.size());
    for_each_job([&](std::size_t job) { measured[job] = finder_.measure(jobs_[job]); });
    if (cancelled_) return {};
    model::PlanMeasurements all;
    for (const model::PlanMeasurements& of_job : measured) all.add(of_job);
    const MutationTargets targets(plan_, all, options_.routines);
    find_jobs_that_reach(targets, measured);
    for (std::size_t target = 0; target < targets.size(); ++target) {
      for (Mutation& mutation : mutations_of(targets[target].variant, targets[target].instruction))
        candidates_.push_back({target, std::move(mutation)});
    }
    try_candidates(targets);
    return results(targets);
  }

 private:
  struct Candidate {
    std::size_t target;
    Mutation mutation;
    /// Absent until it has been tried.
    std::optional<Status> status{};
    std::size_t killing_test = 0;
  };

  /// Each thread gets a worker of its own, and calls it with numbers below `count`. This one shows the progress.
  template <typename MakeWorker>
  void in_parallel(std::size_t count, MakeWorker make_worker, model::ResultSink* progress) {
    std::atomic<std::size_t> next = 0;
    std::atomic<std::size_t> done = 0;
    const auto work = [&] {
      try {
        auto worker = make_worker();
        for (std::size_t taken = 0; !cancelled_ && (taken = next++) < count; ++done) worker(taken);
      } catch (...) {
        cancelled_ = true;
        throw;
      }
    };
    const Clock::time_point start = Clock::now();
    std::vector<std::future<void>> threads(std::min<std::size_t>(std::max(threads_.size(), 1U), count));
    for (std::future<void>& thread : threads) thread = std::async(std::launch::async, work);
    for (const std::future<void>& thread : threads) {
      while (thread.wait_for(progress_interval) == std::future_status::timeout) {
        const std::chrono::duration<double> taken = Clock::now() - start;
        if (progress != nullptr && taken >= progress_delay && done > 0)
          progress->show_progress({.done = done, .total = count, .seconds = taken.count()});
      }
    }
    if (progress != nullptr) progress->show_progress({.is_over = true});
    for (std::future<void>& thread : threads) thread.get();
  }

  void for_each_job(const std::function<void(std::size_t)>& act) {
    in_parallel(
        jobs_.size(), [&] { return act; }, nullptr);
  }

  void find_jobs_that_reach(const MutationTargets& targets, std::span<const model::PlanMeasurements> measured) {
    std::vector<std::set<std::size_t>> reached(jobs_.size());
    for_each_job([&](std::size_t job) { reached[job] = finder_.reached(jobs_[job], measured[job], targets); });
    std::vector<std::size_t> cheapest_first(jobs_.size());
    std::iota(cheapest_first.begin(), cheapest_first.end(), 0);
    std::ranges::sort(cheapest_first, {}, [&](std::size_t job) { return std::pair(jobs_[job].cycles(), job); });
    jobs_that_reach_.resize(targets.size());
    for (const std::size_t job : cheapest_first) {
      for (const std::size_t target : reached[job]) jobs_that_reach_[target].push_back(&jobs_[job]);
    }
  }

  void try_candidates(const MutationTargets& targets) {
    const auto make_worker = [&] {
      return [this, &targets, seats = TrialSeats(run_.sim, cancelled_)](std::size_t number) mutable {
        const Status status = status_of(candidates_[number], targets, seats);
        // A test that was cut short has failed.
        if (!cancelled_) candidates_[number].status = status;
      };
    };
    in_parallel(candidates_.size(), make_worker, options_.progress);
  }

  /// The proof comes last, so that a mutant is never left out if a test can tell it apart, as by stopping half-way.
  Status status_of(Candidate& candidate, const MutationTargets& targets, TrialSeats& seats) const {
    const std::vector<const LimitedJob*>& jobs = jobs_that_reach_[candidate.target];
    for (const LimitedJob* job : jobs) {
      const auto failure =
          seats.run(*job, targets.patches(candidate.target, candidate.mutation.bytes, job->original()));
      if (!failure) continue;
      candidate.killing_test = job->original().first_number + failure->index;
      return failure->passed_limit ? Status::timed_out : Status::killed;
    }
    const MutationTargets::Target& target = targets[candidate.target];
    if (target.prover->proves_same(target.instruction, mutated(target.instruction, candidate.mutation)))
      return Status::equivalent;
    return jobs.empty() ? Status::not_reached : Status::survived;
  }

  model::MutationResults results(const MutationTargets& targets) const {
    model::MutationResults results{.sources = targets.sources(),
                                   .library_instructions = targets.library_instructions()};
    for (const model::Suite& suite : plan_.suites) {
      for (const model::Test& test : suite.tests) results.tests.push_back({suite.path, suite.name_of(test)});
    }
    for (const auto& [number, mutation, status, killing_test] : candidates_) {
      if (!status) continue;
      const MutationTargets::Target& target = targets[number];
      model::Mutant& mutant = results.mutants.emplace_back(target.place);
      mutant.before = cpu::disassemble(target.variant, target.instruction);
      mutant.after = cpu::disassemble(target.variant, mutated(target.instruction, mutation));
      mutant.operator_name = mutation.operator_name;
      mutant.status = *status;
      mutant.killing_test = killing_test;
    }
    results.untried = candidates_.size() - results.mutants.size();
    return results;
  }

  const model::Plan& plan_;
  const RunOptions& run_;
  const MutationOptions& options_;
  std::atomic<bool>& cancelled_ = run_.cancellation->is_cancelled;
  ThreadBudget threads_{run_.threads};
  const ReachFinder finder_{run_.sim, cancelled_};
  std::vector<SweepEnding> no_endings_;
  std::deque<LimitedJob> jobs_;
  /// For each target, the cheapest first.
  std::vector<std::vector<const LimitedJob*>> jobs_that_reach_;
  std::vector<Candidate> candidates_;
};

}  // namespace

model::MutationResults mutate(const model::Plan& plan, std::span<const model::TestResult> results,
                              const RunOptions& run, const MutationOptions& options) {
  return Campaign(plan, results, run, options).run();
}

}  // namespace test65::run
