#pragma once

#include <array>
#include <compare>
#include <memory>
#include <vector>

#include "program/image.h"

namespace test65::model {

enum class System : std::uint8_t { generic_6502, generic_6510, generic_65c02, c64, generic_2a03 };

struct AddressRange {
  std::uint32_t begin = 0;
  /// Past its last byte.
  std::uint32_t end = 0;

  bool contains(std::uint32_t address) const { return address >= begin && address < end; }
  auto operator<=>(const AddressRange&) const = default;
};

/// The NES's picture, sound and joypad registers.
constexpr AddressRange nes_ports = {0x2000, 0x4020};

/// What can be wrong with an access. The test fails, and the program runs on.
enum class Violation : std::uint8_t {
  /// A write.
  read_only,
  /// Any read, fetch or write.
  outside_segments,
  /// A read or fetch of a byte that no statement or write has given a value.
  uninitialized,
  /// An instruction's own read or write: not a fetch, pointer, push or pull.
  unauthorized,
};
constexpr std::size_t violation_count = 4;

/// What the program may do. Statements are not bound by it.
struct Rules {
  /// Writes here leave memory as it was.
  std::vector<AddressRange> read_only{};
  /// Where each Violation is looked for.
  std::array<std::vector<AddressRange>, violation_count> checked{};
  bool forbids_undocumented = false;
  /// If not, a jump to itself just runs until the timeout.
  bool forbids_endless_jump = true;

  auto operator<=>(const Rules&) const = default;
};

/// The machine that a test starts on. Tests that share one share their compiled code.
struct MachineSetup {
  System system = System::generic_6502;
  /// Copied into RAM in order.
  std::vector<std::shared_ptr<const program::Image>> loads{};
  /// Each fills the ROM chip at its address.
  std::vector<std::shared_ptr<const program::Image>> roms{};
  Rules rules{};

  /// The load that gives an address its byte, or null.
  const program::Image* load_at(std::uint16_t address) const {
    const program::Image* last = nullptr;
    for (const auto& image : loads) last = image->holds(address) ? image.get() : last;
    return last;
  }

  std::uint8_t loaded_byte(std::uint16_t address) const {
    const program::Image* image = load_at(address);
    return image != nullptr ? image->bytes[address - image->address] : 0;
  }

  std::optional<program::Origin> origin_of(std::uint16_t address) const {
    const program::Image* image = load_at(address);
    std::optional<program::Origin> origin = image != nullptr ? image->origin : std::nullopt;
    if (origin) origin->address = static_cast<std::uint16_t>(origin->address + address - image->address);
    return origin;
  }
};

}  // namespace test65::model
