#pragma once

#include <functional>
#include <string>

#include "jit/ir.h"

namespace test65::jit {

struct Statistics {
  std::uint64_t compiled = 0;
  std::uint64_t retired = 0;
  /// How often a region was entered into the table that compiled code jumps through.
  std::uint64_t linked = 0;
  /// Runs of regions.
  std::uint64_t verified = 0;
  std::uint64_t cycles = 0;
  /// Of sweeps in SIMD lanes.
  std::uint64_t recordings = 0;
  std::uint64_t lane_inputs = 0;
  std::uint64_t lane_cycles = 0;
  std::uint64_t verified_inputs = 0;

  void add(const Statistics& other) {
    compiled += other.compiled;
    retired += other.retired;
    linked += other.linked;
    verified += other.verified;
    cycles += other.cycles;
    recordings += other.recordings;
    lane_inputs += other.lane_inputs;
    lane_cycles += other.lane_cycles;
    verified_inputs += other.verified_inputs;
  }
};

/// Machines on several threads may call the functions at once.
struct Settings {
  std::size_t cache_size = std::size_t{16} << 20;
  /// At most `max_region_instructions`.
  std::size_t max_instructions = max_region_instructions;
  /// Where code is compiled before it has been interpreted, it is first a draft that counts which way its branches go.
  /// After this many cycles it is compiled again.
  std::uint64_t draft_cycles = 2'000'000;
  /// Each run of a region is replayed in the interpreter. A difference throws Mismatch.
  bool verifies = false;
  /// Takes each region's address, and its instructions, IR and machine code as text.
  std::function<void(std::uint16_t pc, const std::string& text)> on_compiled{};
  /// Called when a JIT is destroyed.
  std::function<void(const Statistics&)> on_finished{};
  /// A last pass over the IR. Tests use it to make a translation wrong.
  std::function<void(Region&)> extra_pass{};
};

}  // namespace test65::jit
