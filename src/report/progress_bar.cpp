#include "report/progress_bar.h"

#include <utility>

#include "base/format.h"
#include "base/text.h"
#include "report/console.h"

namespace test65::report {
namespace {

constexpr std::string_view erase_line = "\r\x1B[K";
constexpr std::size_t bar_width = 20;

std::string rate_text(double rate) {
  if (rate >= 1e6) return format("{:.1f}M", rate / 1e6);
  return rate >= 1e3 ? format("{:.1f}k", rate / 1e3) : format("{:.1f}", rate);
}

std::string time_text(double seconds) {
  constexpr double day = 24 * 3600;
  if (seconds >= 2 * day) return format("{:.0f} days", seconds / day);
  const auto whole = static_cast<unsigned>(seconds) + 1;
  return whole >= 3600 ? format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60)
                       : format("{}:{:02}", whole / 60, whole % 60);
}

/// Its start, in at most that many columns. A character outside ASCII may take two.
std::string_view cut_to(std::string_view text, std::size_t columns) {
  std::size_t used = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    used += byte < 0x80 ? 1 : byte >= 0xC0 ? 2 : 0;
    if (used > columns || byte < ' ') return text.substr(0, at);
  }
  return text;
}

/// A line that wrapped could not be erased.
std::string line_for(const model::SweepProgress& progress, std::size_t columns) {
  const double share = static_cast<double>(progress.done) / static_cast<double>(progress.total);
  const std::string bar(static_cast<std::size_t>(share * bar_width), '#');
  const std::string figures =
      format(" [{:-<{}}] {:4.1f}%  {} {}/s  {} left", bar, bar_width, 100 * share,
             rate_text(static_cast<double>(progress.done) / progress.seconds),
             progress.test != nullptr ? "inputs" : "mutants", time_text(progress.seconds_left()));
  const std::string name = progress.test != nullptr ? printable(progress.test->full_id()) : "mutating";
  return std::string(cut_to(name, columns - std::min(columns, figures.size()))).append(cut_to(figures, columns));
}

class ProgressBar final : public model::ResultSink {
 public:
  /// Of several sweeps, it stays with one until that is over.
  void show_progress(const model::SweepProgress& progress) override {
    if (followed_ != nullptr && followed_ != progress.test) return;
    followed_ = progress.is_over ? nullptr : progress.test;
    if (progress.is_over) return erase();
    console_.write(std::string(erase_line) + line_for(progress, console_.columns() - 1));
    is_drawn_ = true;
  }

  void begin_suite(const model::Suite& /*suite*/) override { erase(); }
  void add(const model::TestResult& /*result*/) override { erase(); }
  void end_suite(const model::Suite& /*suite*/, const model::Totals& /*totals*/) override { erase(); }
  void end_run(const model::Totals& /*totals*/) override { erase(); }

 private:
  void erase() {
    if (std::exchange(is_drawn_, false)) console_.write(erase_line);
  }

  Console console_{stderr};
  const model::Test* followed_ = nullptr;
  bool is_drawn_ = false;
};

}  // namespace

std::unique_ptr<model::ResultSink> make_progress_bar() {
  return Console(stderr).is_terminal() ? std::make_unique<ProgressBar>() : nullptr;
}

}  // namespace test65::report
