#pragma once

// The crossings between C++ and compiled code. They use the System V convention on every system, Windows included.

#include "jit/x64/convention.h"

namespace test65::jit::x64 {

using EnterFunction = Exit(__attribute__((sysv_abi)) *)(cpu::State* state, const void* code, std::int64_t* clock);

/// Appends the shared routines to an empty assembler whose code will lie at `base`, and fills in their addresses.
/// Returns the offset of the EnterFunction.
std::size_t emit_runtime(x86::Assembler& assembler, std::uint64_t base, Runtime& runtime);

}  // namespace test65::jit::x64
