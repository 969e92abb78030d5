#pragma once

// Where a value can be on any host.

#include <array>
#include <cstddef>
#include <span>

#include "jit/ir.h"

namespace test65::jit::codegen {

/// The host's own numbers for its registers and condition codes.
using Register = std::uint8_t;
using Condition = std::uint8_t;
constexpr Register no_register = 0xFF;
constexpr std::size_t max_registers = 32;

/// Four bytes each, on the stack. The first is for breaking a cycle of moves.
constexpr std::size_t spill_count = 512;

struct Place {
  enum class Kind : std::uint8_t {
    reg,
    spill,
    constant,
    /// A bit in the host's flags.
    condition,
    /// A byte of the State, by its offset.
    field,
  };
  static constexpr Place in(Register reg) { return {Kind::reg, reg}; }
  bool operator==(const Place&) const = default;

  Kind kind = Kind::constant;
  std::uint32_t number = 0;
};

struct Move {
  Place to;
  Place from;
};

struct Convention {
  /// In order of preference.
  std::span<const Register> allocatable;
  /// Where the slots and PC are between regions.
  std::array<Register, slot_count> slot_homes;
  Register pc_home;
};

/// Where the slots are while no compiled code runs.
constexpr std::array<std::size_t, slot_count> slot_fields = {offsetof(cpu::State, a),     offsetof(cpu::State, x),
                                                             offsetof(cpu::State, y),     offsetof(cpu::State, s),
                                                             offsetof(cpu::State, carry), offsetof(cpu::State, nz)};

class Mover {
 public:
  /// To a register or spill slot, without changing the flags or any allocatable register but the target.
  virtual void move(Place to, Place from) = 0;

 protected:
  ~Mover() = default;
};

}  // namespace test65::jit::codegen
