#pragma once

// An iNES or NES 2.0 image.

#include <compare>
#include <optional>
#include <span>
#include <string>

#include "base/files.h"

namespace test65::program {

struct Cartridge {
  static constexpr std::size_t header_size = 16;
  /// The header counts the program's ROM in these.
  static constexpr std::size_t unit_size = 0x4000;
  static constexpr std::uint16_t rom_start = 0x8000;
  static constexpr std::uint16_t trainer_start = 0x7000;

  /// For messages.
  std::string path;
  unsigned mapper = 0;
  unsigned submapper = 0;
  bool has_several_tile_banks = false;
  Bytes trainer{};
  Bytes rom{};

  static bool has_magic(std::span<const std::uint8_t> file);

  /// These throw FileError.
  static std::size_t unit_count(const std::string& path, std::span<const std::uint8_t> file);
  static Cartridge read(const std::string& path, std::span<const std::uint8_t> file);

  auto operator<=>(const Cartridge&) const = default;
};

}  // namespace test65::program
