#include "report/insight_summary.h"

#include <algorithm>
#include <cmath>

#include "base/format.h"
#include "base/text.h"

namespace test65::report {
namespace {

using model::Insight;

constexpr std::size_t max_rows = 8;
constexpr std::size_t max_missed_ranges = 4;

/// Rounded down, so that 100% means all.
std::string percent(std::uint64_t part, std::uint64_t whole) {
  if (whole == 0) return "-";
  return format("{:.1f}%", std::floor(1000.0 * static_cast<double>(part) / static_cast<double>(whole)) / 10);
}

std::string share(const model::Reached& reached, std::string_view what) {
  return format("{} of {} {}{}", with_commas(reached.hit), with_commas(reached.all), what,
                reached.all == 0 ? "" : format(" ({})", percent(reached.hit, reached.all)));
}

/// The first row is the heading. The last column is text, and the others are numbers.
std::string table(std::span<const std::vector<std::string>> rows, std::size_t left_out, std::string_view noun,
                  const Console& console) {
  if (rows.size() == 1) return "";
  std::vector<std::size_t> widths(rows[0].size() - 1);
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < widths.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < widths.size(); ++column)
      line += format("  {:>{}}", row[column], widths[column]);
    text += console.styled(&row == rows.data() ? Style::margin : Style::plain, line + "  " + on_one_line(row.back())) +
            '\n';
  }
  return left_out == 0 ? text : text + format("  and {}\n", counted(left_out, format("more {}", noun)));
}

/// "36-37, 42-45".
std::string missed_lines(const Insight::Source& source) {
  std::vector<std::string> ranges;
  const auto was_run = [](const auto& line) { return line.second.runs > 0; };
  const auto end = source.lines.end();
  for (auto first = source.lines.begin(); (first = std::find_if_not(first, end, was_run)) != end;) {
    if (ranges.size() == max_missed_ranges) return join(ranges, ", ") + ", ...";
    const auto after = std::find_if(first, end, was_run);
    const std::uint32_t last = std::prev(after)->first;
    ranges.push_back(last == first->first ? std::to_string(last) : format("{}-{}", first->first, last));
    first = after;
  }
  return join(ranges, ", ");
}

std::string heading(std::string_view title, std::string_view path, const std::string& totals, const Console& console) {
  return format("\n{} {}\n", console.styled(Style::bold, format("{} in {}:", title, on_one_line(path))), totals);
}

std::string why_nothing_is_covered(const Insight& insight) {
  if (insight.sources.empty()) return "no code was found";
  return format("none of the source files is on disk, such as `{}`", insight.sources[0].path);
}

}  // namespace

std::string coverage_summary(const Insight& insight, std::string_view path, const Console& console) {
  model::Coverage total;
  std::vector<std::pair<model::Coverage, const Insight::Source*>> incomplete;
  for (const Insight::Source& source : insight.sources) {
    if (!source.is_covered) continue;
    total = source.coverage(total);
    const model::Coverage own = source.coverage();
    if (own.lines.hit < own.lines.all || own.ways.hit < own.ways.all) incomplete.emplace_back(own, &source);
  }
  if (total.lines.all == 0)
    return heading("Coverage", path, console.styled(Style::caution, why_nothing_is_covered(insight)), console);
  model::Reached routines;
  for (const Insight::Routine& routine : insight.routines) {
    if (routine.has_code && insight.sources[routine.position.source].is_covered) routines.count(routine.runs);
  }
  std::ranges::stable_sort(incomplete, std::greater(),
                           [](const auto& file) { return file.first.lines.all - file.first.lines.hit; });
  std::vector<std::vector<std::string>> rows = {{"lines", "branches", "file, and lines not reached"}};
  for (const auto& [own, source] : std::span(incomplete).first(std::min(incomplete.size(), max_rows))) {
    const std::string missed = missed_lines(*source);
    rows.push_back({percent(own.lines.hit, own.lines.all), percent(own.ways.hit, own.ways.all),
                    source->path + (missed.empty() ? "" : ": " + missed)});
  }
  const std::string totals =
      format("{}, {}, {}", share(total.lines, "lines"), share(total.ways, "branches"), share(routines, "routines"));
  return heading("Coverage", path, totals, console) + table(rows, incomplete.size() + 1 - rows.size(), "file", console);
}

std::string profile_summary(const Insight& insight, std::string_view path, const Console& console) {
  std::vector<const Insight::Routine*> ran;
  for (const Insight::Routine& routine : insight.routines) {
    if (routine.exclusive.cycles > 0) ran.push_back(&routine);
  }
  std::ranges::stable_sort(ran, std::greater(), [](const auto* routine) { return routine->exclusive.cycles; });
  std::vector<std::vector<std::string>> rows = {{"exclusive", "share", "inclusive", "calls", "crossing", "routine"}};
  for (const Insight::Routine* routine : std::span(ran).first(std::min(ran.size(), max_rows))) {
    rows.push_back(
        {with_commas(routine->exclusive.cycles), percent(routine->exclusive.cycles, insight.total.cycles),
         with_commas(routine->inclusive_cycles), with_commas(routine->calls),
         with_commas(routine->exclusive.crossing_cycles),
         format("{}  {}:{}", routine->name, insight.sources[routine->position.source].path, routine->position.line)});
  }
  const std::string totals = format("{}, of which page crossings cost {}", counted(insight.total.cycles, "cycle"),
                                    with_commas(insight.total.crossing_cycles));
  return heading("Profile", path, totals, console) + table(rows, ran.size() + 1 - rows.size(), "routine", console);
}

}  // namespace test65::report
