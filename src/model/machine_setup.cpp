#include "model/machine_setup.h"

#include <algorithm>

namespace test65::model {

std::vector<AddressRange> without(std::span<const AddressRange> ranges, std::vector<AddressRange> holes) {
  std::sort(holes.begin(), holes.end());
  std::vector<AddressRange> rest;
  for (AddressRange range : ranges) {
    for (const AddressRange& hole : holes) {
      if (hole.begin >= range.end) break;
      if (hole.begin > range.begin) rest.push_back({range.begin, hole.begin});
      range.begin = std::max(range.begin, hole.end);
    }
    if (range.begin < range.end) rest.push_back(range);
  }
  return rest;
}

std::vector<AddressRange> everything_but(std::vector<AddressRange> holes) {
  return without(std::array{AddressRange{0, 0x10000}}, std::move(holes));
}

std::vector<AddressRange> ranges_of(std::span<const std::shared_ptr<const program::Image>> images) {
  std::vector<AddressRange> ranges;
  for (const auto& image : images) ranges.push_back({image->address, static_cast<std::uint32_t>(image->end())});
  return ranges;
}

const program::Image* MachineSetup::load_at(std::uint16_t address) const {
  const program::Image* last = nullptr;
  for (const auto& image : loads) last = image->holds(address) ? image.get() : last;
  return last;
}

std::size_t MachineSetup::rom_offset(std::uint16_t address, Bank bank) const {
  const std::size_t page =
      bank != any_bank ? bank - 1U : cartridge->mapper.pages()[(address - nes::rom_start) / nes::page_size];
  return page * nes::page_size + address % nes::page_size;
}

std::uint8_t MachineSetup::loaded_byte(std::uint16_t address) const {
  if (is_in_cartridge(address)) return cartridge->rom[rom_offset(address, any_bank)];
  const program::Image* image = load_at(address);
  return image != nullptr ? image->bytes[address - image->address] : 0;
}

std::optional<program::Origin> MachineSetup::origin_of(std::uint16_t address, Bank bank) const {
  if (is_in_cartridge(address)) {
    for (const auto& [start, size, origin] : rom_segments) {
      const std::size_t offset = rom_offset(address, bank) - start;
      if (offset < size)
        return program::Origin{origin.file, origin.segment, static_cast<std::uint16_t>(origin.address + offset)};
    }
    return std::nullopt;
  }
  const program::Image* image = load_at(address);
  std::optional<program::Origin> origin = image != nullptr ? image->origin : std::nullopt;
  if (origin) origin->address = static_cast<std::uint16_t>(origin->address + address - image->address);
  return origin;
}

}  // namespace test65::model
