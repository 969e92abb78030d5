#pragma once

#include <map>
#include <mutex>

#include "model/results.h"

namespace test65::run {

/// Takes results from any thread in any order, and passes them on in the Plan's.
class OrderedResults {
 public:
  OrderedResults(const model::Plan& plan, model::ResultSinks sinks, bool stops_at_failure);

  /// `number` counts tests from the start of the Plan. False once no more results are wanted.
  bool add(std::size_t number, model::TestResult result);

  void show_progress(const model::SweepProgress& progress);

  /// After an interruption, the results that were waiting for earlier ones are passed on without them.
  model::Totals finish(bool is_interrupted);

 private:
  void pass_on(const model::TestResult& result);
  void move_on();
  /// Begins the next suite that has tests, after reporting any empty ones before it.
  void begin_next_suite();
  void end_suite();

  const model::Plan& plan_;
  model::ResultSinks sinks_;
  bool stops_at_failure_;
  std::mutex mutex_;
  std::map<std::size_t, model::TestResult> early_;
  std::size_t next_number_ = 0;
  std::size_t suite_ = 0;
  std::size_t seen_in_suite_ = 0;
  bool is_stopped_ = false;
  model::Totals suite_totals_;
  model::Totals totals_;
};

}  // namespace test65::run
