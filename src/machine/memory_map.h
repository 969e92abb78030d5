#pragma once

// What a system puts where in the address space, beyond plain RAM.

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "cpu/state.h"
#include "nes/mapper.h"

namespace test65::machine {

class MemoryMap {
 public:
  /// What became of a write to an address with a write trap.
  struct Written {
    /// If not, it goes to RAM.
    bool is_taken = false;
    bool switched_banks = false;
  };

  virtual ~MemoryMap() = default;

  /// Back to power-on, after RAM has been restored.
  virtual void reset() = 0;

  /// Fills the ROM chip that starts at `address`. What the bytes do not cover reads 0.
  virtual void load_rom(std::uint16_t /*address*/, std::span<const std::uint8_t> /*bytes*/) {}

  /// Switches a cartridge's bank in, as its program would.
  virtual void show(std::uint16_t /*address*/, cpu::BankId /*bank*/) {}

  /// The address whose byte a mirror shows. Any other is its own.
  virtual std::uint16_t home_of(std::uint16_t address) const { return address; }

  /// All that it keeps outside RAM. It is restored after RAM is.
  virtual std::vector<std::uint8_t> save() const = 0;
  virtual void restore(std::span<const std::uint8_t> saved) = 0;

  virtual Written write(std::uint16_t address, std::uint8_t value, bool is_modified) = 0;

  /// Such a trap must stay when a watch of the address ends.
  bool traps_writes_at(std::uint16_t address) const {
    return std::ranges::any_of(trapped_,
                               [&](const auto& range) { return address >= range.first && address < range.second; });
  }

 protected:
  static void add_traps(cpu::State& state, std::size_t begin, std::size_t end, std::uint8_t traps) {
    for (std::uint8_t& trapped : std::span(state.traps).subspan(begin, end - begin)) trapped |= traps;
  }

  /// Has the writes to [begin, end) come to `write`.
  void trap_writes(cpu::State& state, std::size_t begin, std::size_t end) {
    add_traps(state, begin, end, cpu::trap::write);
    trapped_.emplace_back(begin, end);
  }

 private:
  std::vector<std::pair<std::size_t, std::size_t>> trapped_;
};

/// Page N of its ROM is bank N + 1. The ROM must outlive the map.
struct Cartridge {
  nes::Mapper mapper;
  std::span<const std::uint8_t> rom;
};

/// These set the State's banks and traps. Without a cartridge, the NES has RAM in its place.
std::unique_ptr<MemoryMap> make_c64_map(cpu::State& state);
std::unique_ptr<MemoryMap> make_nes_map(cpu::State& state, const std::optional<Cartridge>& cartridge);

}  // namespace test65::machine
