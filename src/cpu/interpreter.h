#pragma once

// Runs instructions without generating code:
//
//   while (interpret(state, limit) == Pause::step) step(state);

#include <cstdlib>
#include <memory>
#include <vector>

#include "cpu/state.h"

namespace test65::cpu {

/// How often control has arrived at each address, up to a threshold, and which way the branches went.
struct Heat {
  static constexpr std::size_t runs_of(std::uint16_t branch) { return 2 * std::size_t{branch}; }
  static constexpr std::size_t jumps_of(std::uint16_t branch) { return runs_of(branch) + 1; }

  std::array<std::uint16_t, address_count> arrivals{};
  std::uint16_t threshold = 0;
  /// From calloc, so that only the pages for addresses with code are ever touched.
  std::unique_ptr<std::uint64_t, decltype(&std::free)> branch_counts{
      static_cast<std::uint64_t*>(std::calloc(2 * address_count, sizeof(std::uint64_t))), &std::free};

  void count_branch(std::uint16_t address, bool jumped) const {
    ++branch_counts.get()[runs_of(address)];
    branch_counts.get()[jumps_of(address)] += jumped ? 1 : 0;
  }

  /// Counts an arrival, and says whether the address was already hot.
  bool arrive(std::uint16_t address) {
    if (arrivals[address] >= threshold) return true;
    ++arrivals[address];
    return false;
  }
};

/// Limits above this are as good as none, and leave room for signed arithmetic.
constexpr std::uint64_t no_cycle_limit = std::uint64_t{1} << 62;

/// Runs until `state.cycles` exceeds `limit` or something else needs the caller. With `heat`, it also hands over when
/// a branch, jump or return arrives at a hot address.
Pause interpret(State& state, std::uint64_t limit, Heat* heat = nullptr);

/// Runs one instruction, whatever it is and wherever. While it does, `state.pc` stays at its start for the trap
/// handler to see. A halt leaves PC where it was. Returns the instruction.
/// Its reads and writes, but not its fetches, are appended to `accesses` unless that is null.
const Instruction& step(State& state, std::vector<Access>* accesses = nullptr);

/// Returns as RTS would, but in no cycles and with no trap taken. For code that stands in for a subroutine.
void return_from_subroutine(State& state);

enum class Interrupt : std::uint8_t { nmi, irq };

/// Enters the handler, whatever the I flag is.
void take_interrupt(State& state, Interrupt interrupt, std::vector<Access>* accesses = nullptr);

}  // namespace test65::cpu
