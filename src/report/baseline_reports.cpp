#include "report/baseline_reports.h"

#include "base/format.h"
#include "base/text.h"
#include "report/baseline_file.h"
#include "report/excerpt.h"

namespace test65::report {
namespace {

using model::TestCost;
using model::TestIdentity;

void warn(std::string message, std::string help) {
  const Console errors(stderr);
  errors.write(render({.trouble = Trouble::warning, .message = std::move(message), .help = std::move(help)},
                      Headline::own, errors));
}

class BaselineComparison final : public model::ResultSink {
 public:
  BaselineComparison(const model::Baseline& baseline, const model::Plan& plan, model::RunIdentity run,
                     const Console& console)
      : baseline_(baseline), plan_(plan), run_(std::move(run)), console_(console) {}

  void add(const model::TestResult& result) override {
    if (result.verdict == model::Verdict::skipped) return;
    const TestIdentity test = TestIdentity::of(*result.suite, *result.test);
    const auto before = baseline_.find(test);
    ++(before == baseline_.end() ? new_count_ : known_count_);
    if (before == baseline_.end()) {
      list(Style::caution, "new", test);
    } else if (!result.test->shard.is_whole()) {
      list(Style::plain, "split", test, "only `test65 merge --baseline` can compare it");
    } else if (model::has_whole_cost(result)) {
      const model::CostChanges changes = model::compare_costs(before->second, TestCost::of(result));
      for (const std::string& change : changes.faster) list(Style::good, "faster", test, change);
      for (const std::string& change : changes.incomparable) list(Style::caution, "changed", test, change);
    }
  }

  void end_run(const model::Totals& /*totals*/) override {
    for (const TestIdentity& test : model::gone_tests(baseline_, plan_, run_)) list(Style::caution, "gone", test);
    if (!lines_.empty()) console_.write("\nCompared with the baseline:\n" + lines_);
    if (known_count_ == 0 && new_count_ > 0) {
      warn("none of these tests is in the baseline, so nothing was compared",
           "a baseline names files from the folder in which it was saved");
    }
  }

 private:
  void list(Style style, std::string_view kind, const TestIdentity& test, std::string_view detail = "") {
    lines_ += format("  {} {}{}{}\n", console_.styled(style, format("{:7}", kind)), printable(test.name()),
                     detail.empty() ? "" : ": ", detail);
  }

  const model::Baseline& baseline_;
  const model::Plan& plan_;
  model::RunIdentity run_;
  const Console& console_;
  std::string lines_;
  std::size_t known_count_ = 0;
  std::size_t new_count_ = 0;
};

class BaselineSaver final : public model::ResultSink {
 public:
  BaselineSaver(Path path, const model::Plan& plan, model::RunIdentity run)
      : path_(std::move(path)), plan_(plan), run_(std::move(run)) {
    // An empty file, as mktemp leaves, and a device have nothing to lose.
    std::error_code has_no_size;
    if (std::filesystem::file_size(path_, has_no_size) > 0 && !has_no_size) baseline_ = read_baseline_file(path_);
  }

  void add(const model::TestResult& result) override {
    if (model::has_whole_cost(result)) baseline_[TestIdentity::of(*result.suite, *result.test)] = TestCost::of(result);
  }

  void end_run(const model::Totals& totals) override {
    for (const TestIdentity& test : model::gone_tests(baseline_, plan_, run_)) baseline_.erase(test);
    write_baseline_file(path_, baseline_);
    if (const std::size_t unsaved = totals.failed + totals.not_run; unsaved > 0) {
      warn(format("`{}` was not updated for {} that failed or did not run", path_.string(), counted(unsaved, "test")),
           "any figures that it had for them are kept");
    }
  }

 private:
  Path path_;
  const model::Plan& plan_;
  model::RunIdentity run_;
  model::Baseline baseline_;
};

}  // namespace

std::unique_ptr<model::ResultSink> make_baseline_comparison(const model::Baseline& baseline, const model::Plan& plan,
                                                            model::RunIdentity run, const Console& console) {
  return std::make_unique<BaselineComparison>(baseline, plan, std::move(run), console);
}

std::unique_ptr<model::ResultSink> make_baseline_saver(Path path, const model::Plan& plan, model::RunIdentity run) {
  return std::make_unique<BaselineSaver>(std::move(path), plan, std::move(run));
}

}  // namespace test65::report
