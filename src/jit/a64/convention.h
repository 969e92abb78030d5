#pragma once

// Which register holds what while compiled code runs. Every value is zero-extended to 64 bits, and a bit is 0 or 1.

#include <asmjit/arm/a64assembler.h>

#include "jit/codegen/places.h"
#include "jit/codegen/target.h"

namespace test65::jit::a64 {

namespace arm = asmjit::a64;
using codegen::no_register;
using codegen::Place;
using codegen::Register;

/// These last within one operation, after its last call to the allocator. The first takes the Exit to Runtime::leave,
/// and an access to a trap handler, which answers in it and keeps the flags and every allocatable register.
constexpr arm::GpW scratch = arm::w16;
constexpr arm::GpW second_scratch = arm::w17;
/// The link register, which is free between calls.
constexpr arm::GpW third_scratch = arm::w30;

constexpr arm::GpX state_pointer = arm::x19;
constexpr arm::GpX ram_pointer = arm::x20;
constexpr arm::GpX traps_pointer = arm::x21;
constexpr arm::GpX links_pointer = arm::x22;
constexpr arm::GpX cache_pointer = arm::x23;
constexpr arm::GpX clock_register = arm::x24;

/// Homes are lent out last. Apple and Windows reserve X18, and X29 points to the frame record.
constexpr std::array<Register, 20> allocatable = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 25, 26, 27, 28};

constexpr codegen::Convention convention = {allocatable, {25, 26, 27, 28, 14, 15}, 13};

inline arm::Mem state_field(std::size_t offset) { return arm::ptr(state_pointer, static_cast<std::int32_t>(offset)); }

inline arm::Mem spill_slot(unsigned index) { return arm::ptr(arm::sp, static_cast<std::int32_t>(4 * index)); }

/// Jumps to the region linked at PC or, if the flags say that the clock has run out, returns.
void write_link(arm::Assembler& assembler, bool decimal);

}  // namespace test65::jit::a64
