#pragma once

// What each processor's folder defines. The rest of code generation is shared.

#include <asmjit/core.h>

#include "jit/ir.h"

namespace test65::jit::codegen {

/// Addresses in the code cache.
struct Runtime {
  /// Entry 0 of the link table.
  std::uint64_t links = 0;
  /// Returns Exit::dispatch. It is at CodeOffset 0, so an empty link leads to it.
  std::uint64_t dispatch = 0;
  std::uint64_t leave = 0;
  /// The end of a link that is too seldom taken for code of its own, without and with the decimal flag.
  std::array<std::uint64_t, 2> link{};
  std::uint64_t trapped_read = 0;
  std::uint64_t trapped_write = 0;
  std::uint64_t enter = 0;
};

/// Writes the routines that all regions share into an empty holder, and fills in their addresses.
void emit_runtime(asmjit::CodeHolder& code, Runtime& runtime);

/// False if the region is too large: for the room on the stack, or for the reach of a branch.
bool emit_region(asmjit::CodeHolder& code, const Runtime& runtime, const Region& region);

Exit enter(const Runtime& runtime, cpu::State& state, std::uint64_t entry, std::int64_t& clock);

}  // namespace test65::jit::codegen
