#pragma once

// What a system puts where in the address space, beyond plain RAM.

#include <memory>
#include <span>
#include <vector>

#include "cpu/state.h"

namespace test65::machine {

class MemoryMap {
 public:
  /// What became of a write to an address with a write trap.
  enum class Written { to_device, switched_banks, not_taken };

  virtual ~MemoryMap() = default;

  /// Back to power-on, after RAM has been restored.
  virtual void reset() = 0;

  /// Fills the ROM chip that starts at `address`. What the bytes do not cover reads 0.
  virtual void load_rom(std::uint16_t address, std::span<const std::uint8_t> bytes) = 0;

  /// All that it keeps outside RAM. It is restored after RAM is.
  virtual std::vector<std::uint8_t> save() const = 0;
  virtual void restore(std::span<const std::uint8_t> saved) = 0;

  /// If it is not taken, the write goes to RAM.
  virtual Written write(std::uint16_t address, std::uint8_t value) = 0;
};

/// Sets the State's banks and traps.
std::unique_ptr<MemoryMap> make_c64_map(cpu::State& state);

}  // namespace test65::machine
