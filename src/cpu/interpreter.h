#pragma once

// Runs instructions without generating code:
//
//   while (interpret(state, limit) == Pause::step) step(state);

#include <vector>

#include "cpu/state.h"

namespace test65::cpu {

/// How often control has arrived at each address, up to a threshold.
struct Heat {
  std::array<std::uint8_t, address_count> arrivals{};
  std::uint8_t threshold = 0;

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
