#include "report/lcov.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"

namespace test65::report {
namespace {

using model::Insight;

/// The format has no way to quote a comma.
std::string function_name(const Insight::Routine& routine) {
  std::string name = on_one_line(routine.name);
  std::ranges::replace(name, ',', ';');
  return name;
}

std::string function_records(const Insight& insight, std::size_t source) {
  std::string lines;
  std::string counts;
  model::Reached functions;
  for (const Insight::Routine& routine : insight.routines) {
    if (routine.position.source != source || !routine.has_code) continue;
    lines += format("FN:{},{}\n", routine.position.line, function_name(routine));
    counts += format("FNDA:{},{}\n", routine.runs, function_name(routine));
    functions.count(routine.runs);
  }
  return format("{}{}FNF:{}\nFNH:{}\n", lines, counts, functions.all, functions.hit);
}

std::string line_records(const Insight::Source& source) {
  std::string branches;
  std::string lines;
  for (const auto& [number, line] : source.lines) {
    lines += format("DA:{},{}\n", number, line.runs);
    for (std::size_t block = 0; block < line.branches.size(); ++block) {
      const auto [taken, not_taken] = line.branches[block];
      const bool was_reached = taken + not_taken > 0;
      branches += format("BRDA:{0},{1},0,{2}\nBRDA:{0},{1},1,{3}\n", number, block,
                         was_reached ? std::to_string(taken) : "-", was_reached ? std::to_string(not_taken) : "-");
    }
  }
  const auto [line_count, ways] = source.coverage();
  return format("{}BRF:{}\nBRH:{}\n{}LF:{}\nLH:{}\n", branches, ways.all, ways.hit, lines, line_count.all,
                line_count.hit);
}

}  // namespace

std::string lcov_text(const Insight& insight) {
  std::string text;
  for (std::size_t index = 0; index < insight.sources.size(); ++index) {
    const Insight::Source& source = insight.sources[index];
    if (!source.is_covered) continue;
    text += format("TN:\nSF:{}\n{}{}end_of_record\n", on_one_line(source.path), function_records(insight, index),
                   line_records(source));
  }
  return text;
}

std::string lcov_records(std::string_view test_name, const model::LineCoverage& coverage) {
  std::string name(test_name);
  std::ranges::replace(name, '\n', ' ');
  std::string text;
  for (const auto& [source, lines] : coverage) {
    text += format("TN:{}\nSF:{}\n", name, source);
    for (const auto& [line, count] : lines) text += format("DA:{},{}\n", line, count);
    text += "end_of_record\n";
  }
  return text;
}

}  // namespace test65::report
