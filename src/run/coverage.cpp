#include "run/coverage.h"

#include <algorithm>
#include <set>

namespace test65::run {

model::LineCoverage cover_lines(const model::Plan& plan, const model::PlanMeasurements& measurements,
                                std::span<const std::string> segments) {
  std::map<program::Origin, std::uint64_t> counts;
  for (const auto& [setup, measured] : measurements.by_setup) {
    for (const auto& [place, tally] : measured.instructions) {
      if (const auto origin = setup->origin_of(place.address, place.bank)) counts[*origin] += tally.runs;
    }
  }
  model::LineCoverage coverage;
  for (const auto& file : plan.programs) {
    const program::SymbolData& data = file->data();
    // A macro that calls itself can give one line several runs that start at one byte.
    std::set<std::array<std::uint32_t, 4>> seen;
    for (const program::LineRange& range : data.lines) {
      if (range.segment == program::LineRange::no_segment) continue;
      if (range.size == 0 || std::ranges::count(segments, data.segments[range.segment].name) == 0) continue;
      if (!seen.insert({range.source, range.line, range.segment, range.address}).second) continue;
      const auto found = counts.find({file.get(), range.segment, static_cast<std::uint16_t>(range.address)});
      coverage[data.sources[range.source].name][range.line] += found == counts.end() ? 0 : found->second;
    }
  }
  return coverage;
}

}  // namespace test65::run
