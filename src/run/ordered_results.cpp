#include "run/ordered_results.h"

namespace test65::run {

OrderedResults::OrderedResults(const model::Plan& plan, model::ResultSinks sinks, bool stops_at_failure)
    : plan_(plan), sinks_(sinks), stops_at_failure_(stops_at_failure) {
  begin_next_suite();
}

bool OrderedResults::add(std::size_t number, model::TestResult result) {
  const std::lock_guard lock(mutex_);
  if (is_stopped_) return false;
  if (number != next_number_) {
    early_.emplace(number, std::move(result));
    return true;
  }
  pass_on(result);
  while (!is_stopped_ && !early_.empty() && early_.begin()->first == next_number_) {
    pass_on(early_.extract(early_.begin()).mapped());
  }
  return !is_stopped_;
}

void OrderedResults::pass_on(const model::TestResult& result) {
  totals_.count(result);
  suite_totals_.count(result);
  for (const auto& sink : sinks_) sink->add(result);
  is_stopped_ = stops_at_failure_ && result.verdict == model::Verdict::failed;
  move_on();
}

void OrderedResults::move_on() {
  ++next_number_;
  ++seen_in_suite_;
  if (!is_stopped_ && seen_in_suite_ < plan_.suites[suite_].tests.size()) return;
  end_suite();
  if (!is_stopped_) begin_next_suite();
}

void OrderedResults::begin_next_suite() {
  while (suite_ < plan_.suites.size()) {
    for (const auto& sink : sinks_) sink->begin_suite(plan_.suites[suite_]);
    if (!plan_.suites[suite_].tests.empty()) return;
    end_suite();
  }
}

void OrderedResults::end_suite() {
  const model::Suite& suite = plan_.suites[suite_++];
  suite_totals_.not_run = suite.tests.size() - suite_totals_.passed - suite_totals_.failed - suite_totals_.skipped;
  for (const auto& sink : sinks_) sink->end_suite(suite, suite_totals_);
  suite_totals_ = {};
  seen_in_suite_ = 0;
}

void OrderedResults::show_progress(const model::SweepProgress& progress) {
  const std::lock_guard lock(mutex_);
  for (const auto& sink : sinks_) sink->show_progress(progress);
}

model::Totals OrderedResults::finish(bool is_interrupted) {
  while (!is_stopped_ && !early_.empty())
    early_.begin()->first == next_number_ ? pass_on(early_.extract(early_.begin()).mapped()) : move_on();
  if (!is_stopped_ && suite_ < plan_.suites.size()) end_suite();
  totals_.not_run = plan_.test_count() - totals_.passed - totals_.failed - totals_.skipped;
  totals_.is_interrupted = is_interrupted;
  for (const auto& sink : sinks_) sink->end_run(totals_);
  return totals_;
}

}  // namespace test65::run
