#pragma once

// An iNES or NES 2.0 image.

#include <span>
#include <string>

#include "base/files.h"
#include "nes/mapper.h"

namespace test65::program {

/// A page of a cartridge's ROM, counted from 1.
using Bank = std::uint16_t;
constexpr Bank any_bank = 0;

struct Cartridge {
  static constexpr std::size_t header_size = 16;
  /// The header counts the program's ROM in these.
  static constexpr std::size_t unit_size = 0x4000;
  static constexpr std::uint16_t trainer_start = 0x7000;

  /// For messages.
  std::string path;
  nes::Board board{};
  /// As at power-on.
  nes::Mapper mapper{};
  Bytes trainer{};
  Bytes rom{};

  static bool has_magic(std::span<const std::uint8_t> file);

  /// These throw FileError.
  static std::size_t unit_count(const std::string& path, std::span<const std::uint8_t> file);
  static Cartridge read(const std::string& path, std::span<const std::uint8_t> file);
};

}  // namespace test65::program
