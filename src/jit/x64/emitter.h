#pragma once

#include "jit/x64/convention.h"

namespace test65::jit::x64 {

/// Appends the region's code, which is entered at its first byte. Rare paths come after the rest.
void emit_region(x86::Assembler& assembler, const Runtime& runtime, const Region& region);

}  // namespace test65::jit::x64
