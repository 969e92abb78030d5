#include "program/cartridge.h"

#include <algorithm>

#include "base/format.h"

namespace test65::program {
namespace {

constexpr std::string_view magic = "NES\x1A";
constexpr std::size_t trainer_size = 512;

enum Field : std::size_t { rom_units = 4, tile_units, flags, more_flags, mapper_extension, size_extension };

/// The largest sizes are written as an exponent and a multiplier.
std::uint64_t nes2_rom_size(std::span<const std::uint8_t> header) {
  const unsigned high = header[size_extension] & 0x0FU;
  const unsigned low = header[rom_units];
  if (high != 0x0F) return (high << 8 | low) * std::uint64_t{Cartridge::unit_size};
  return std::uint64_t{(low & 3) * 2 + 1} << std::min(low >> 2, 40U);
}

}  // namespace

bool Cartridge::has_magic(std::span<const std::uint8_t> file) {
  return file.size() >= magic.size() && std::ranges::equal(file.first(magic.size()), magic);
}

std::size_t Cartridge::unit_count(const std::string& path, std::span<const std::uint8_t> file) {
  if (file.size() < header_size) throw FileError(format("`{}` ends inside its NES header", path));
  return file[rom_units];
}

Cartridge Cartridge::read(const std::string& path, std::span<const std::uint8_t> file) {
  std::uint64_t size = unit_count(path, file) * unit_size;
  nes::Board board{static_cast<unsigned>(file[flags] >> 4), 0, (file[flags] & 0x02) != 0, file[tile_units] > 1};
  const bool is_nes2 = (file[more_flags] & 0x0C) == 0x08;
  // Old tools signed their name over the end of the header.
  const bool is_signed = !is_nes2 && std::ranges::count(file.subspan(12, 4), 0) < 4;
  if (!is_signed) board.mapper |= file[more_flags] & 0xF0U;
  if (is_nes2) {
    board.mapper |= (file[mapper_extension] & 0x0FU) << 8;
    board.submapper = file[mapper_extension] >> 4;
    size = nes2_rom_size(file);
  }
  if (size == 0 || size % nes::page_size != 0) {
    throw FileError(format("the header of `{}` gives {} of program ROM, which is no whole number of banks", path,
                           counted(size, "byte")));
  }
  const std::size_t start = header_size + ((file[flags] & 0x04) != 0 ? trainer_size : 0);
  if (file.size() < start + size) {
    throw FileError(format("`{}` has {}, but its header and ROM need {}; with ld65, give each ROM area `fill = yes`",
                           path, counted(file.size(), "byte"), with_commas(start + size)));
  }
  const std::span<const std::uint8_t> trainer = file.subspan(header_size, start - header_size);
  const std::span<const std::uint8_t> rom = file.subspan(start, size);
  const std::optional<nes::Mapper> mapper = nes::Mapper::create(board, size);
  if (!mapper)
    throw FileError(format("`{}` needs mapper {}; test65 has mappers {}", path, board.mapper, nes::Mapper::known));
  return {path, board, *mapper, Bytes(trainer.begin(), trainer.end()), Bytes(rom.begin(), rom.end())};
}

}  // namespace test65::program
