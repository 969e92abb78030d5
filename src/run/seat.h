#pragma once

#include "run/test_run.h"

namespace test65::run {

/// Tests that run in order on one machine.
struct Job {
  const model::Suite* suite;
  std::span<const model::Test> tests;
  std::size_t first_number;
  /// One for each test, set after its first run.
  std::span<SweepEnding> sweep_endings;
};

/// `sweep_endings` has one for each test.
std::vector<Job> make_jobs(const model::Plan& plan, bool shared_state, std::span<SweepEnding> sweep_endings);

/// A back end, and how far into a job it is.
class Seat {
 public:
  explicit Seat(std::unique_ptr<backend::Backend> backend) : backend_(std::move(backend)) {}

  /// Runs a test, after those before it in its job that this machine has not run.
  Attempt run(const Job& job, std::size_t index, RunMode mode = {});

  void patch(std::vector<model::Patch> patches) {
    backend_->patch(std::move(patches));
    job_ = nullptr;
  }

  cpu::Variant variant() const { return backend_->variant(); }

 private:
  std::unique_ptr<backend::Backend> backend_;
  /// Null if the machine is not as the tests so far would leave it.
  const Job* job_ = nullptr;
  std::size_t next_ = 0;
};

}  // namespace test65::run
