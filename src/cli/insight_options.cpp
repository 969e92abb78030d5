#include "cli/insight_options.h"

#include "base/format.h"
#include "insight/summary.h"
#include "report/callgrind.h"
#include "report/insight_summary.h"
#include "report/lcov.h"

namespace test65::cli {
namespace {

using model::Insight;

/// Tools read a report's sources from disk, so the listings that it refers to go beside it.
Insight with_listings_written(Insight insight, const std::string& report_path, bool wants_uncovered) {
  for (Insight::Source& source : insight.sources) {
    if (source.kind != Insight::Source::Kind::listing || !(source.is_covered || wants_uncovered)) continue;
    source.path = display_path(format("{}.{}", report_path, source.path));
    write_whole_file(source.path, source.text);
  }
  return insight;
}

}  // namespace

void InsightOptions::add_to(Parser& parser) {
  parser.text("--coverage", "FILE", coverage_path, "Write LCOV coverage of lines, branches and routines");
  add_profile_to(parser);
}

void InsightOptions::add_profile_to(Parser& parser) {
  parser.text("--profile", "FILE", profile_path, "Write cycles by routine and line, in Callgrind format");
}

std::optional<Detail> InsightOptions::detail() const {
  if (!profile_path.empty()) return Detail::cycles;
  return coverage_path.empty() ? std::nullopt : std::optional(Detail::counts);
}

void InsightOptions::require_measurements_in(const model::StoredRun& shard) const {
  const std::optional<Detail> wanted = detail();
  if (!wanted || (shard.measured && shard.measured->detail >= *wanted)) return;
  const std::string_view what = wanted == Detail::cycles ? "profile" : "coverage";
  throw Diagnostic{.message = format("`{}` holds no {}", shard.path, what),
                   .help = format("run every shard with `--{} FILE` as well as `--json`", what)};
}

void InsightOptions::write(const model::MeasuredCode& code, const report::Console* console) const {
  const Insight whole = insight::summarize(code);
  if (!coverage_path.empty()) {
    const Insight covered = with_listings_written(whole, coverage_path, false);
    write_whole_file(coverage_path, report::lcov_text(covered));
    if (console != nullptr) console->write(report::coverage_summary(covered, coverage_path, *console));
  }
  if (!profile_path.empty()) {
    const Insight profiled = with_listings_written(whole, profile_path, true);
    write_whole_file(profile_path, report::callgrind_text(profiled));
    if (console != nullptr) console->write(report::profile_summary(profiled, profile_path, *console));
  }
}

}  // namespace test65::cli
