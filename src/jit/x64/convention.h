#pragma once

// Which register holds what while compiled code runs.

#include <asmjit/x86.h>

#include "jit/codegen/places.h"
#include "jit/codegen/target.h"

namespace test65::jit::x64 {

namespace x86 = asmjit::x86;
using codegen::no_register;
using codegen::Place;
using codegen::Register;

/// RAX is scratch within one operation. It takes the Exit to Runtime::leave, and an access to a trap handler, which
/// answers in it and keeps every other register.
constexpr x86::Gpq state_pointer = x86::rbp;
constexpr x86::Gpq clock_register = x86::r15;

/// Homes are lent out last.
constexpr std::array<Register, 12> allocatable = {x86::Gp::kIdCx,  x86::Gp::kIdSi,  x86::Gp::kIdDi,  x86::Gp::kIdR8,
                                                  x86::Gp::kIdR10, x86::Gp::kIdDx,  x86::Gp::kIdR11, x86::Gp::kIdR9,
                                                  x86::Gp::kIdBx,  x86::Gp::kIdR13, x86::Gp::kIdR12, x86::Gp::kIdR14};

constexpr codegen::Convention convention = {
    allocatable,
    {x86::Gp::kIdBx, x86::Gp::kIdR12, x86::Gp::kIdR13, x86::Gp::kIdR14, x86::Gp::kIdR9, x86::Gp::kIdR11},
    x86::Gp::kIdDx};

inline x86::Gp low8(Register id) { return x86::gpb_lo(id); }
inline x86::Gp low16(Register id) { return x86::gpw(id); }
inline x86::Gp low32(Register id) { return x86::gpd(id); }
inline x86::Gp full(Register id) { return x86::gpq(id); }

inline x86::Mem state_field(std::size_t offset, std::uint32_t size) {
  return x86::ptr(state_pointer, static_cast<std::int32_t>(offset), size);
}

inline x86::Mem spill_slot(unsigned index, std::uint32_t size = 4) {
  return x86::ptr(x86::rsp, static_cast<std::int32_t>(4 * index), size);
}

/// Jumps to the region linked at PC or, if the flags say that the clock has run out, returns.
void write_link(x86::Assembler& assembler, const codegen::Runtime& runtime, bool decimal);

}  // namespace test65::jit::x64
