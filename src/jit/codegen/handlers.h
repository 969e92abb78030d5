#pragma once

// How compiled code passes a trapped access to the handler: as one number, so that it takes one register.

#include "cpu/state.h"

namespace test65::jit::codegen {

/// What is added to an address, which need not be wrapped. Shifted by a byte, that makes room for the value.
constexpr std::uint32_t purpose_bits(cpu::Purpose purpose) { return static_cast<std::uint32_t>(purpose) << 20; }

inline std::uint32_t handle_read(cpu::State* state, std::uint32_t access) {
  return state->handler->trapped_read(static_cast<std::uint16_t>(access >> 8), static_cast<cpu::Purpose>(access >> 28));
}

/// Returns 1 if compiled code must not go on.
inline std::uint32_t handle_write(cpu::State* state, std::uint32_t access) {
  const auto address = static_cast<std::uint16_t>(access >> 8);
  const auto purpose = static_cast<cpu::Purpose>(access >> 28);
  return state->handler->trapped_write(address, static_cast<std::uint8_t>(access), purpose) ? 1 : 0;
}

}  // namespace test65::jit::codegen
