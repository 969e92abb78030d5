#include "cli/html_options.h"

#include "base/format.h"
#include "insight/summary.h"

namespace test65::cli {
namespace {

/// Measuring keeps a sweep on one thread and out of its lanes. This many inputs still take under a second.
constexpr std::uint64_t max_inputs_measured_unasked = std::uint64_t{1} << 22;

std::uint64_t largest_sweep(const model::Plan& plan) {
  std::uint64_t largest = 0;
  for (const model::Suite& suite : plan.suites) {
    for (const model::Test& test : suite.tests) {
      for (const model::Statement& statement : test.body) {
        if (const auto* sweep = std::get_if<model::Sweep>(&statement.action))
          largest = std::max(largest, model::SweepInputs(*sweep).count());
      }
    }
  }
  return largest;
}

}  // namespace

void HtmlOptions::add_to(Parser& parser) {
  parser.text("--html", "DIR", folder_, "Write a report for the browser, as DIR/index.html");
}

std::optional<Detail> HtmlOptions::detail_for(const model::Plan& plan, std::optional<Detail> asked) {
  if (!is_wanted()) return asked;
  const std::uint64_t inputs = largest_sweep(plan);
  if (asked || inputs <= max_inputs_measured_unasked) return Detail::cycles;
  contents_.notes.push_back(
      format("Coverage and cycles per line were not measured, since that would slow a sweep of {} inputs many times "
             "over. To measure them, add --coverage FILE or --profile FILE, or leave that test out.",
             with_commas(inputs)));
  return std::nullopt;
}

void HtmlOptions::note_merged(const std::optional<model::MeasuredCode>& measured) {
  if (measured && measured->detail == Detail::cycles) return;
  contents_.notes.push_back(format("Not every shard measured {}cycles per line. To see them, give each --profile FILE.",
                                   measured ? "" : "coverage and "));
}

void HtmlOptions::add_sink_to(std::vector<std::unique_ptr<model::ResultSink>>& sinks, const model::Shard& shard) {
  if (!is_wanted()) return;
  if (!shard.is_whole())
    contents_.notes.push_back(format("This is only shard {} of {} of the run.", shard.index, shard.count));
  sinks.push_back(report::make_html_collector(contents_));
}

void HtmlOptions::write(const model::MeasuredCode* measured, const model::MutationResults* mutation) {
  if (!is_wanted()) return;
  contents_.test65_version = test65_version();
  if (measured != nullptr) contents_.insight = insight::summarize(*measured);
  contents_.mutation = mutation;
  report::write_html_report(folder_, contents_);
}

}  // namespace test65::cli
