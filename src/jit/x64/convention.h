#pragma once

// Which register holds what while compiled code runs, and the routines that all regions share.

#include <asmjit/x86.h>

#include <array>

#include "jit/ir.h"

namespace test65::jit::x64 {

namespace x86 = asmjit::x86;

/// An x86 register's number.
using Register = std::uint8_t;
constexpr Register no_register = 0xFF;
constexpr std::size_t register_count = 16;

/// RAX is scratch within one operation.
constexpr x86::Gpq state_pointer = x86::rbp;
constexpr x86::Gpq clock_register = x86::r15;

/// Where each slot is at the top of a block. A bit defines only the low byte of its register.
constexpr std::array<Register, slot_count> slot_homes = {x86::Gp::kIdBx,  x86::Gp::kIdR12, x86::Gp::kIdR13,
                                                         x86::Gp::kIdR14, x86::Gp::kIdR9,  x86::Gp::kIdR10,
                                                         x86::Gp::kIdR11};

/// In order of preference: homes are lent out last.
constexpr std::array<Register, 12> allocatable = {x86::Gp::kIdCx, x86::Gp::kIdDx,  x86::Gp::kIdSi,  x86::Gp::kIdDi,
                                                  x86::Gp::kIdR8, x86::Gp::kIdR11, x86::Gp::kIdR10, x86::Gp::kIdR9,
                                                  x86::Gp::kIdBx, x86::Gp::kIdR13, x86::Gp::kIdR12, x86::Gp::kIdR14};

/// Four bytes each, from RSP up.
constexpr std::size_t spill_count = 128;

/// Addresses in the code cache.
struct Runtime {
  /// Entry 0 of the link table.
  std::uint64_t links = 0;
  /// Returns Exit::dispatch. It is at CodeOffset 0, so an empty link leads to it.
  std::uint64_t dispatch = 0;
  /// Returns the Exit in EAX.
  std::uint64_t leave = 0;
  /// These take EAX as address | value << 16 | purpose << 24, answer in AL, and keep every other register.
  std::uint64_t trapped_read = 0;
  std::uint64_t trapped_write = 0;
};

inline x86::Gp low8(Register id) { return x86::gpb_lo(id); }
inline x86::Gp low16(Register id) { return x86::gpw(id); }
inline x86::Gp low32(Register id) { return x86::gpd(id); }
inline x86::Gp full(Register id) { return x86::gpq(id); }

inline x86::Mem state_field(std::size_t offset, std::uint32_t size) {
  return x86::ptr(state_pointer, static_cast<std::int32_t>(offset), size);
}

}  // namespace test65::jit::x64
