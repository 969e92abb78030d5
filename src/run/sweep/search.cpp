#include "run/sweep/search.h"

#include <chrono>
#include <future>
#include <list>

namespace test65::run {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using namespace std::chrono_literals;

/// A chunk takes from half to twice this long.
constexpr Seconds chunk_time = 2ms;
/// Large chunks end at multiples of this, so that a worker can take their inputs in whole batches.
constexpr std::uint64_t chunk_alignment = 4096;
/// A thread is worth starting, with its machine and compiled code, for this much work.
constexpr Seconds time_per_thread = 5ms;
constexpr Seconds progress_delay = 1s;
constexpr Seconds progress_interval = 100ms;

class Search {
 public:
  Search(InputRange range, const SweepSupport* support)
      : range_(range), support_(support), next_(range.begin), findings_{range.end} {}
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;
  ~Search() {
    give_up();
    if (next_progress_ > progress_delay) support_->show_progress({.is_over = true});
  }

  Findings lead(SweepWorker& worker) {
    work(worker, [&] {
      if (support_ == nullptr) return;
      const model::SweepProgress so_far = progress();
      if (support_->threads != nullptr) add_helpers(worker.sweep(), so_far);
      if (Seconds(so_far.seconds) < next_progress_) return;
      next_progress_ = Seconds(so_far.seconds) + progress_interval;
      support_->show_progress(so_far);
    });
    dismiss_idle_helpers();
    for (Helper& helper : helpers_) helper.done.get();
    worker.is_unwanted() = false;
    findings_.passed_until = std::min(findings_.passed_until, next_);
    return findings_;
  }

 private:
  struct Helper {
    std::atomic<bool> is_unwanted = false;
    std::future<void> done;
  };

  template <typename Act>
  void work(SweepWorker& worker, Act after_chunk) {
    std::uint64_t size = 1;
    const auto counter =
        support_ != nullptr && support_->wants_histogram ? std::make_unique<model::CycleCounter>() : nullptr;
    while (const std::optional<InputRange> chunk = take_chunk(worker, size)) {
      const Clock::time_point start = Clock::now();
      model::SweepTally tally;
      const std::optional<std::uint64_t> failing =
          worker.try_inputs(chunk->begin, chunk->end - chunk->begin, tally, counter.get());
      hand_in(worker, *chunk, failing, tally);
      if (failing) return;
      const Seconds taken = Clock::now() - start;
      if (taken < chunk_time / 2) size *= 2;
      if (taken > chunk_time * 2) size = std::max<std::uint64_t>(size / 2, 1);
      after_chunk();
    }
    const std::lock_guard lock(mutex_);
    if (counter) counter->add_to(findings_.histogram);
  }

  std::optional<InputRange> take_chunk(SweepWorker& worker, std::uint64_t size) {
    const std::lock_guard lock(mutex_);
    if (next_ >= findings_.passed_until || worker.is_cancelled()) return std::nullopt;
    const std::uint64_t begin = next_;
    if (size >= chunk_alignment) size -= begin % chunk_alignment;
    next_ += std::min(size, range_.end - begin);
    under_way_.emplace(&worker.is_unwanted(), begin);
    return InputRange{begin, next_};
  }

  void hand_in(SweepWorker& worker, InputRange chunk, std::optional<std::uint64_t> failing,
               const model::SweepTally& tally) {
    const std::lock_guard lock(mutex_);
    under_way_.erase(&worker.is_unwanted());
    done_ += chunk.end - chunk.begin;
    findings_.tally.add(tally);
    findings_.touched_listed_io |= worker.touched_listed_io();
    if (failing) stop_at(*failing);
  }

  /// A later input might never end, and one thread would not have come to it.
  void stop_at(std::uint64_t number) {
    findings_.passed_until = std::min(findings_.passed_until, number);
    for (const auto& [is_unwanted, begin] : under_way_) {
      if (begin >= number) *is_unwanted = true;
    }
  }

  void stop_all() {
    const std::lock_guard lock(mutex_);
    stop_at(range_.begin);
  }

  void give_up() {
    stop_all();
    dismiss_idle_helpers();
    for (Helper& helper : helpers_) {
      if (helper.done.valid()) helper.done.wait();
    }
  }

  /// Some may still be on their way to the sweep.
  void dismiss_idle_helpers() {
    const std::lock_guard lock(mutex_);
    for (Helper& helper : helpers_) {
      if (!under_way_.contains(&helper.is_unwanted)) helper.is_unwanted = true;
    }
  }

  model::SweepProgress progress() {
    const std::lock_guard lock(mutex_);
    return {.done = done_, .total = range_.end - range_.begin, .seconds = Seconds(Clock::now() - start_).count()};
  }

  void add_helpers(const model::Sweep& sweep, const model::SweepProgress& so_far) {
    // The first inputs say little about the rest, since they pay for compiling.
    if (Seconds(so_far.seconds) < time_per_thread) return;
    const double worthwhile =
        std::min(Seconds(so_far.seconds_left()) / time_per_thread, static_cast<double>(so_far.total - so_far.done));
    while (static_cast<double>(helpers_.size() + 2) <= worthwhile && support_->threads->take_if_spare()) {
      Helper& helper = helpers_.emplace_back();
      helper.done = std::async(std::launch::async, [this, &sweep, &helper] { help(sweep, helper.is_unwanted); });
    }
  }

  void help(const model::Sweep& sweep, std::atomic<bool>& is_unwanted) {
    try {
      support_->help({sweep, is_unwanted, [this](SweepWorker& worker) { work(worker, [] {}); }});
    } catch (...) {
      stop_all();
      throw;
    }
    support_->threads->give_back();
  }

  const InputRange range_;
  const SweepSupport* support_;
  const Clock::time_point start_ = Clock::now();
  /// Only the leading thread uses these two.
  Seconds next_progress_ = progress_delay;
  std::list<Helper> helpers_;

  std::mutex mutex_;
  std::uint64_t next_;
  std::uint64_t done_ = 0;
  /// For each busy worker, what stops it and where its chunk begins.
  std::map<std::atomic<bool>*, std::uint64_t> under_way_;
  Findings findings_;
};

}  // namespace

Findings search(SweepWorker& worker, InputRange range, const SweepSupport* support) {
  return Search(range, support).lead(worker);
}

}  // namespace test65::run
