#include "model/insight.h"

#include <algorithm>

namespace test65::model {

void MeasuredCode::add(const MeasuredCode& other) {
  detail = std::min(detail, other.detail);
  sources.insert(other.sources.begin(), other.sources.end());
  for (const auto& [name, part] : other.parts) {
    Part& sum = parts[name];
    sum.routines.insert(part.routines.begin(), part.routines.end());
    for (const auto& [address, instruction] : part.instructions) {
      const auto [found, is_new] = sum.instructions.try_emplace(address, instruction);
      if (is_new) continue;
      Instruction& known = found->second;
      // A run that reached more code may have found a nearer entry.
      known.routine = std::max(known.routine, instruction.routine);
      known.is_branch = known.is_branch || instruction.is_branch;
      known.tally.add(instruction.tally);
    }
  }
  for (const auto& [places, tally] : other.calls) {
    CallTally& sum = calls[places];
    sum = {sum.calls + tally.calls, sum.cycles + tally.cycles};
  }
}

Coverage Insight::Source::coverage(Coverage sum) const {
  for (const auto& [number, line] : lines) {
    sum.lines.count(line.runs);
    for (const Branch& branch : line.branches) {
      sum.ways.count(branch.taken);
      sum.ways.count(branch.not_taken);
    }
  }
  return sum;
}

}  // namespace test65::model
