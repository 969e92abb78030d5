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
      known.tally.runs += instruction.tally.runs;
      known.tally.jumps += instruction.tally.jumps;
      known.tally.cycles += instruction.tally.cycles;
      known.tally.crossing_cycles += instruction.tally.crossing_cycles;
    }
  }
  for (const auto& [places, tally] : other.calls) {
    CallTally& sum = calls[places];
    sum = {sum.calls + tally.calls, sum.cycles + tally.cycles};
  }
}

}  // namespace test65::model
