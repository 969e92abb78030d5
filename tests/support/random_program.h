#pragma once

// Seeded programs with loops, calls, stack tricks, self-modification, bank switches, watched addresses and limits.

#include <functional>

#include "support/drive.h"

namespace test65::tests {

struct RandomProgram {
  using Instruction = std::vector<std::uint8_t>;

  /// One run on the machine, which is reset before it.
  struct Round {
    cpu::Registers registers;
    std::uint16_t tracked_stack = cpu::no_tracked_calls;
    std::vector<std::uint16_t> pauses;
    std::vector<std::pair<std::uint16_t, std::uint8_t>> watched;
    std::uint8_t paused_kinds = 0;
    /// Data writes elsewhere are watched.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> free_ranges = {{0, cpu::address_count}};
    /// After each stretch, the machine runs on and then goes back.
    bool takes_detours = false;
    std::vector<std::uint64_t> limits;
  };

  machine::Hardware hardware;
  /// On the NES.
  unsigned mapper = 0;
  machine::EngineSettings engine;
  bool pauses_when_stuck = true;
  bool counts_opcodes = false;
  std::optional<Detail> measured{};
  std::uint16_t origin = 0;
  std::vector<Instruction> code;
  std::vector<std::uint8_t> zero_page;
  std::vector<Round> rounds;
};

RandomProgram make_random_program(std::uint64_t seed);

struct Comparison {
  /// Empty if the program's engine agrees with the reference.
  std::string difference;
  jit::Statistics statistics{};
};

Comparison compare_with_reference(const RandomProgram& program);

/// Turns as many instructions into NOPs, and drops as many rounds, as it can while `fails` stays true.
RandomProgram shrink(RandomProgram program, const std::function<bool(const RandomProgram&)>& fails);

/// Without its NOPs.
std::string listing(const RandomProgram& program);

}  // namespace test65::tests
