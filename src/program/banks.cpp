#include "program/banks.h"

#include <functional>

#include "base/format.h"

namespace test65::program {
namespace {

/// Absent unless the segment runs where it is stored, and was linked into a file with the cartridge's header.
std::optional<std::uint32_t> rom_offset_of(const Segment& segment, const Cartridge& cartridge) {
  const std::size_t offset = segment.image_offset - Cartridge::header_size - cartridge.trainer.size();
  const bool is_in_rom = !segment.image.empty() && segment.start >= nes::rom_start && offset < cartridge.rom.size();
  if (!is_in_rom || offset % nes::page_size != segment.start % nes::page_size) return std::nullopt;
  return offset;
}

const Segment* segment_of(const Symbol& symbol, const Symbols& symbols) {
  for (const auto& file : symbols.files()) {
    const std::vector<Symbol>& all = file->data().symbols;
    const bool is_there = !std::less()(&symbol, all.data()) && std::less()(&symbol, all.data() + all.size());
    if (is_there && symbol.segment) return &file->data().segments[*symbol.segment];
  }
  return nullptr;
}

std::optional<std::int64_t> rom_offset_of(const Symbol& symbol, const Symbols& symbols, const Cartridge& cartridge) {
  if (symbol.rom_offset) return symbol.rom_offset;
  if (const Segment* segment = segment_of(symbol, symbols)) {
    const std::optional<std::uint32_t> start = rom_offset_of(*segment, cartridge);
    return start ? std::optional(*start + symbol.value - segment->start) : std::nullopt;
  }
  // Linkers give a fixed bank whatever number they like.
  if (!symbol.bank || !cartridge.mapper.switches(static_cast<std::uint16_t>(symbol.value))) return std::nullopt;
  const auto bank_size = static_cast<std::int64_t>(cartridge.mapper.bank_size() * nes::page_size);
  return *symbol.bank * bank_size + symbol.value % bank_size;
}

}  // namespace

std::vector<RomSegment> rom_segments(const Symbols& symbols, const Cartridge& cartridge) {
  std::vector<RomSegment> found;
  for (const auto& file : symbols.files()) {
    const std::vector<Segment>& segments = file->data().segments;
    for (std::uint32_t id = 0; id < segments.size(); ++id) {
      if (const std::optional<std::uint32_t> offset = rom_offset_of(segments[id], cartridge))
        found.push_back({*offset, segments[id].size, {file.get(), id, static_cast<std::uint16_t>(segments[id].start)}});
    }
  }
  return found;
}

std::int64_t value_in(const Cartridge& cartridge, const Symbol& symbol) {
  if (!symbol.value_is_assumed || !symbol.rom_offset || *symbol.rom_offset >= cartridge.rom.size()) return symbol.value;
  return cartridge.mapper.usual_address(*symbol.rom_offset / nes::page_size) +
         static_cast<std::int64_t>(*symbol.rom_offset % nes::page_size);
}

Bank bank_of(std::uint16_t address, const Symbol& symbol, const Symbols& symbols, const Cartridge& cartridge) {
  const std::int64_t value = value_in(cartridge, symbol);
  const std::optional<std::int64_t> offset = rom_offset_of(symbol, symbols, cartridge);
  if (address < nes::rom_start || value < nes::rom_start || !offset) return any_bank;
  const auto page = static_cast<std::size_t>(*offset + address - value) / nes::page_size;
  nes::Mapper mapper = cartridge.mapper;
  if (!mapper.show(address, page)) {
    throw FileError(
        format("`{}` is at offset ${:X} of the ROM, which mapper {} of `{}` cannot show at {}; are the image and the "
               "symbols from the same build?",
               symbol.name, *offset, cartridge.board.mapper, cartridge.path, hex_address(address)));
  }
  return static_cast<Bank>(page + 1);
}

}  // namespace test65::program
