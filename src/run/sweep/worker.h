#pragma once

// Tries a sweep's inputs on one thread's machine.

#include "run/evaluator.h"
#include "run/sweep/input.h"

namespace test65::run {

struct Trial {
  bool has_failed = false;
  bool is_dropped = false;
  bool touched_listed_io = false;
  std::uint64_t cycles = 0;
};

/// A run of a test that has come to a `forall`.
class SweepSite {
 public:
  virtual const model::Test& test() const = 0;
  virtual backend::Backend& backend() = 0;
  virtual Evaluator& evaluator() = 0;
  /// Runs the block, and drops what it prints or fails with. A failure also puts the variables back. Its calls give up
  /// once `is_unwanted` is set.
  virtual Trial try_block(const model::Block& block, const std::atomic<bool>& is_unwanted) = 0;

 protected:
  ~SweepSite() = default;
};

class SweepWorker {
 public:
  /// Every input starts from the site as it is now.
  SweepWorker(const model::Sweep& sweep, SweepSite& site, std::atomic<bool>& is_unwanted);

  /// The first that fails. Those before it that are not dropped are added to the tally, and to the counter if there is
  /// one.
  std::optional<std::uint64_t> try_inputs(std::uint64_t first, std::uint64_t count, model::SweepTally& tally,
                                          model::CycleCounter* counter = nullptr);
  Trial try_input(std::uint64_t number);
  Trial try_input(const Input& input);

  /// Gets the site ready to run the block.
  void begin_input(const Input& input);
  /// Leaves the site as the `forall` found it.
  void rewind();

  const model::Sweep& sweep() const { return sweep_; }
  bool is_cancelled() const { return backend_.is_cancelled(); }
  /// Another thread sets it to stop this worker in the middle of an input, which then counts as failing.
  std::atomic<bool>& is_unwanted() { return is_unwanted_; }
  bool touched_listed_io() const { return touched_listed_io_; }

 private:
  void set_variables(const Input& input);
  Trial try_variables();

  const model::Sweep& sweep_;
  const model::SweepInputs inputs_;
  SweepSite& site_;
  backend::Backend& backend_;
  Evaluator& evaluator_;
  const Evaluator evaluator_at_start_;
  const std::uint64_t cycles_at_start_;
  const std::function<void(std::uint64_t)> restore_;
  std::atomic<bool>& is_unwanted_;
  /// Null if every input is tried alone.
  std::unique_ptr<lanes::Sweeper> lanes_;
  const model::Sweep::Variable& last_variable_;
  /// The last input that was tried by its number, and that number plus one while the variables still hold it.
  Input input_;
  std::optional<std::uint64_t> next_number_;
  bool touched_listed_io_ = false;
};

}  // namespace test65::run
