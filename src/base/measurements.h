#pragma once

// Where a machine's instructions and cycles went, by the places where the processor found them.

#include <compare>
#include <cstdint>
#include <map>
#include <utility>

namespace test65 {

enum class Detail : std::uint8_t {
  /// Only `runs` and `jumps`.
  counts,
  cycles,
};

struct CodePlace {
  std::uint16_t address = 0;
  /// Zero in RAM.
  std::uint16_t bank = 0;

  auto operator<=>(const CodePlace&) const = default;
};

struct InstructionTally {
  std::uint64_t runs = 0;
  /// Of a branch, how many of those went to its target.
  std::uint64_t jumps = 0;
  /// Entering an interrupt counts for the handler's first instruction, and waiting for one for the WAI.
  std::uint64_t cycles = 0;
  /// Those of them that page crossings cost.
  std::uint64_t crossing_cycles = 0;

  /// The products wrap, so `times` can stand for a negative number.
  void add(const InstructionTally& other, std::uint64_t times = 1) {
    runs += times * other.runs;
    jumps += times * other.jumps;
    cycles += times * other.cycles;
    crossing_cycles += times * other.crossing_cycles;
  }
  bool operator==(const InstructionTally&) const = default;
};

struct CallTally {
  std::uint64_t calls = 0;
  /// From after the JSR until its return address is pulled or overwritten by another, or the test's call ends.
  std::uint64_t cycles = 0;

  bool operator==(const CallTally&) const = default;
};

struct Measurements {
  /// With `times` -1, it takes them away.
  void add(const Measurements& other, int times = 1) {
    const auto factor = static_cast<std::uint64_t>(times);
    for (const auto& [place, tally] : other.instructions) {
      InstructionTally& sum = instructions[place];
      sum.add(tally, factor);
      if (sum == InstructionTally()) instructions.erase(place);
    }
    for (const auto& [places, tally] : other.calls) {
      CallTally& sum = calls[places];
      sum = {sum.calls + factor * tally.calls, sum.cycles + factor * tally.cycles};
      if (sum == CallTally()) calls.erase(places);
    }
  }
  bool operator==(const Measurements&) const = default;

  std::map<CodePlace, InstructionTally> instructions;
  /// By the JSR, or the instruction that an interrupt came before, and then where that led.
  std::map<std::pair<CodePlace, CodePlace>, CallTally> calls;
};

}  // namespace test65
