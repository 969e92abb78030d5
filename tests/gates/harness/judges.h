#pragma once

// Each loads a program into a fresh machine, runs it to its end, and throws unless it passed.

#include "base/files.h"
#include "machine/machine.h"

namespace test65::gates {

/// Bruce Clark's decimal test, which leaves its verdict in a byte.
void judge_decimal(machine::Machine& machine, std::span<const Path> files);

/// Klaus Dormann's interrupt test, which raises its own interrupts through a port.
void judge_interrupts(machine::Machine& machine, std::span<const Path> files);

/// Wolfgang Lorenz's suite, whose programs load each other from one folder through the C64's KERNAL.
void judge_lorenz(machine::Machine& machine, std::span<const Path> files);

/// nestest at full speed, by its two result bytes.
void judge_nestest(machine::Machine& machine, std::span<const Path> files);

/// nestest an instruction at a time, against its log.
void judge_nestest_log(machine::Machine& machine, std::span<const Path> files);

}  // namespace test65::gates
