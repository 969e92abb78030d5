#pragma once

#include <string_view>

#include "base/files.h"
#include "machine/machine.h"

namespace test65::gates {

/// Throws the problem, with where the processor is.
[[noreturn]] void fail(const machine::Machine& machine, std::string_view problem);

void load(machine::Machine& machine, std::uint16_t address, std::span<const std::uint8_t> bytes);

/// Runs at full speed up to the next instruction that needs `step`. Fails if the program hangs.
void run_to_pause(machine::Machine& machine, std::uint64_t cycle_limit);

/// Fails if the instruction halts the processor.
const cpu::Instruction& step(machine::Machine& machine);

void run_to(machine::Machine& machine, std::uint16_t address, std::uint64_t cycle_limit);

void expect_zero(const machine::Machine& machine, std::uint16_t result_address);

}  // namespace test65::gates
