#pragma once

#include <array>
#include <compare>
#include <memory>
#include <vector>

#include "program/banks.h"

namespace test65::model {

enum class System : std::uint8_t {
  generic_6502,
  generic_6510,
  generic_65c02,
  generic_r65c02,
  generic_65sc02,
  c64,
  nes,
  /// The NES's processor in plain RAM.
  generic_2a03,
};

constexpr bool has_2a03(System system) { return system == System::nes || system == System::generic_2a03; }

using program::any_bank;
using program::Bank;

struct AddressRange {
  std::uint32_t begin = 0;
  /// Past its last byte.
  std::uint32_t end = 0;

  bool contains(std::uint32_t address) const { return address >= begin && address < end; }
  auto operator<=>(const AddressRange&) const = default;
};

/// The NES's picture, sound and joypad registers.
constexpr AddressRange nes_ports = {0x2000, 0x4020};

constexpr AddressRange nes_ram = {0, 0x800};
constexpr AddressRange nes_cartridge_ram = {0x6000, 0x8000};

constexpr AddressRange c64_io = {0xD000, 0xE000};

/// What can be wrong with an access.
enum class Violation : std::uint8_t {
  /// A write.
  read_only,
  /// Any read, fetch or write.
  outside_segments,
  /// A read of a byte of RAM that no statement or write has given a value.
  uninitialized,
  /// An instruction's own read or write: not a fetch, pointer, push or pull.
  unauthorized,
  /// A push or pull.
  stack_wrap,
  /// A read or write of I/O at an address that no FeedReads or Watch has named.
  unnamed_io,
  /// A write that the call's contract does not allow. The call says where, not the Rules.
  outside_contract,
};
constexpr std::size_t violation_count = 7;

/// `ranges` are in order and apart. The holes may be in any order, and overlap.
std::vector<AddressRange> without(std::span<const AddressRange> ranges, std::vector<AddressRange> holes);
std::vector<AddressRange> everything_but(std::vector<AddressRange> holes);

/// The addresses that the images fill.
std::vector<AddressRange> ranges_of(std::span<const std::shared_ptr<const program::Image>> images);

/// What the program may do. Statements are not bound by it.
struct Rules {
  /// Writes here leave memory as it was.
  std::vector<AddressRange> read_only{};
  /// Where each Violation is looked for.
  std::array<std::vector<AddressRange>, violation_count> checked{};
  /// Those that are a fault. After the others, the test has failed but the program runs on.
  std::array<bool, violation_count> is_fault{};
  bool checks_uninitialized_fetches = false;
  /// Where accesses to unnamed I/O are listed with the result, whether or not they are wrong.
  std::vector<AddressRange> listed_io{};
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
  /// Only on `nes`.
  std::shared_ptr<const program::Cartridge> cartridge{};
  std::vector<program::RomSegment> rom_segments{};

  /// The load that gives an address its byte, or null.
  const program::Image* load_at(std::uint16_t address) const;
  std::uint8_t loaded_byte(std::uint16_t address) const;
  bool is_in_cartridge(std::uint16_t address) const { return cartridge && address >= nes::rom_start; }
  /// `bank` matters only in a cartridge, where `any_bank` means the one that is there at the start.
  std::optional<program::Origin> origin_of(std::uint16_t address, Bank bank) const;
  std::size_t rom_offset(std::uint16_t address, Bank bank) const;
};

}  // namespace test65::model
