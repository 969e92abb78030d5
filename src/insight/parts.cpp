#include "insight/parts.h"

#include <algorithm>

#include "base/format.h"
#include "program/file_cache.h"

namespace test65::insight {
namespace {

using program::Segment;
using program::SymbolFile;

constexpr Location first_rom_location = cpu::address_count;
constexpr std::uint32_t nes_mirrors_end = 0x2000;
/// What the C64 calls a ROM that has been loaded once.
constexpr std::uint16_t c64_rom_bank = 2;

class PartFinder {
 public:
  PartFinder(const model::MachineSetup& setup, const program::Symbols& symbols, const Measurements& ran)
      : setup_(setup), symbols_(symbols), ran_(ran) {
    for (const auto& image : setup.loads) {
      std::fill_n(owners_.begin() + image->address, image->bytes.size(), image.get());
    }
  }

  std::vector<Part> run() {
    for (const auto& file : symbols_.files()) {
      for (std::uint32_t id = 0; id < file->data().segments.size(); ++id) add_segment(*file, id);
    }
    add_other_memory();
    if (setup_.cartridge && setup_.rom_segments.empty()) add_banks(*setup_.cartridge);
    for (const auto& rom : setup_.roms)
      parts_.push_back({{rom->path, "ROM"}, rom->address, first_rom_location + rom->address, rom->bytes});
    parts_.push_back({.name = {parts_.empty() ? "memory" : parts_.front().name.program, "RAM"}, .is_resident = false});
    for (const auto& file : symbols_.files()) hand_out(*file);
    return std::move(parts_);
  }

 private:
  /// The debug file's name for the image may be out of date, so what the test loads comes first.
  std::optional<Path> image_of(const SymbolFile& file, std::uint32_t id) const {
    const Path named = file.data().segments[id].image;
    std::vector<Path> loaded;
    if (setup_.cartridge) loaded.emplace_back(setup_.cartridge->path);
    for (const auto& image : setup_.loads) {
      if (image->origin && image->origin->file == &file && image->origin->segment == id) return image->path;
      loaded.emplace_back(image->path);
    }
    for (const Path& path : loaded) {
      if (path.filename() == named.filename()) return path;
    }
    if (std::optional<Path> found = file.find(named)) return found;
    const bool is_only_image = std::ranges::all_of(
        file.data().segments, [&](const Segment& other) { return other.image.empty() || other.image == named; });
    const bool is_only_load = !loaded.empty() && std::ranges::count(loaded, loaded[0]) == std::ssize(loaded);
    return is_only_image && is_only_load ? std::optional(loaded[0]) : std::nullopt;
  }

  Bytes bytes_of(const SymbolFile& file, std::uint32_t id) {
    const Segment& segment = file.data().segments[id];
    try {
      if (const std::optional<Path> path = image_of(file, id)) {
        const std::span<const std::uint8_t> image = *files_.bytes(*path);
        const bool is_header = segment.image_offset == 0 && segment.start == 0;
        if (is_header || std::uint64_t{segment.image_offset} + segment.size > image.size()) return {};
        const auto bytes = image.subspan(segment.image_offset, segment.size);
        return {bytes.begin(), bytes.end()};
      }
    } catch (const FileError&) {
      // What is in memory will have to do.
    }
    Bytes bytes;
    for (std::uint32_t at = segment.start; at < segment.start + segment.size && owners_[at] != nullptr; ++at)
      bytes.push_back(owners_[at]->bytes[at - owners_[at]->address]);
    return bytes;
  }

  bool is_loaded(const Part& part) const {
    for (std::uint32_t at = part.address; part.holds(at); ++at) {
      const program::Image* image = owners_[at];
      if (image == nullptr) return false;
      if (image->origin) return image->origin->file == part.file && image->origin->segment == part.segment;
      if (image->bytes[at - image->address] != part.bytes[at - part.address]) return false;
    }
    return true;
  }

  void add_segment(const SymbolFile& file, std::uint32_t id) {
    const Segment& segment = file.data().segments[id];
    if (segment.image.empty() || std::uint64_t{segment.start} + segment.size > cpu::address_count) return;
    Part part{.name = {display_path(file.path()), segment.name},
              .address = static_cast<std::uint16_t>(segment.start),
              .location = segment.start,
              .bytes = bytes_of(file, id),
              .file = &file,
              .segment = id};
    if (part.bytes.empty()) return;
    part.is_resident = is_loaded(part);
    for (const program::RomSegment& in_rom : setup_.rom_segments) {
      if (in_rom.origin.file != &file || in_rom.origin.segment != id) continue;
      part.location = first_rom_location + in_rom.offset;
      part.is_resident = true;
    }
    for (const auto& rom : setup_.roms) {
      if (part.is_resident || !rom->holds(part.address)) continue;
      part.location += first_rom_location;
      part.is_resident = true;
    }
    parts_.push_back(std::move(part));
  }

  void add_other_memory() {
    for (const Part& part : parts_) {
      if (part.is_resident && part.location < first_rom_location)
        std::fill_n(owners_.begin() + part.address, part.bytes.size(), nullptr);
    }
    const program::Image* last = nullptr;
    for (std::uint32_t at = 0; at < cpu::address_count; last = owners_[at++]) {
      const program::Image* image = owners_[at];
      if (image == nullptr || image->origin) continue;
      if (last == nullptr || last->origin || last->path != image->path)
        parts_.push_back({{image->path, hex_address(at)}, static_cast<std::uint16_t>(at), at});
      parts_.back().bytes.push_back(image->bytes[at - image->address]);
    }
  }

  void add_banks(const program::Cartridge& cartridge) {
    std::map<std::size_t, std::uint16_t> seen_at;
    for (const auto& [place, tally] : ran_.instructions) {
      if (setup_.is_in_cartridge(place.address))
        seen_at[place.bank - 1U] = static_cast<std::uint16_t>(place.address - place.address % nes::page_size);
    }
    for (std::size_t page = 0; page < cartridge.rom.size() / nes::page_size; ++page) {
      const std::uint16_t address = seen_at.contains(page) ? seen_at[page] : cartridge.mapper.usual_address(page);
      const std::size_t bank_size = cartridge.mapper.bank_size();
      if (page % bank_size == 0 || parts_.back().address + parts_.back().bytes.size() != address) {
        parts_.push_back({{cartridge.path, format("bank {}", page / bank_size)},
                          address,
                          static_cast<Location>(first_rom_location + page * nes::page_size)});
      }
      const auto bytes = std::span(cartridge.rom).subspan(page * nes::page_size, nes::page_size);
      parts_.back().bytes.insert(parts_.back().bytes.end(), bytes.begin(), bytes.end());
    }
  }

  /// Null if the segment has no bytes, or if several banks could be meant.
  Part* owner_of(const SymbolFile& file, std::optional<std::uint32_t> segment, std::uint16_t address,
                 program::Bank bank) {
    Part* owner = &parts_.back();
    for (Part& part : parts_) {
      if (segment) {
        if (part.file == &file && part.segment == *segment) return &part;
      } else if (part.is_resident && part.holds(address) &&
                 (bank == program::any_bank || part.place_of(setup_, address).bank == bank)) {
        if (owner != &parts_.back() && setup_.is_in_cartridge(address)) return nullptr;
        if (owner == &parts_.back()) owner = &part;
      }
    }
    return segment ? nullptr : owner;
  }

  void hand_out_label(const SymbolFile& file, const program::Symbol& symbol) {
    const std::int64_t value = setup_.cartridge ? program::value_in(*setup_.cartridge, symbol) : symbol.value;
    if (!symbol.may_be_address || value < 0 || value > UINT16_MAX) return;
    const auto address = static_cast<std::uint16_t>(value);
    try {
      const program::Bank bank = setup_.cartridge && !symbol.segment
                                     ? program::bank_of(address, symbol, symbols_, *setup_.cartridge)
                                     : program::any_bank;
      if (Part* part = owner_of(file, symbol.segment, address, bank)) part->labels.emplace(address, &symbol);
    } catch (const FileError&) {
      // The mapper cannot show it there, so it names no code.
    }
  }

  void hand_out(const SymbolFile& file) {
    for (const program::Symbol& symbol : file.data().symbols) hand_out_label(file, symbol);
    for (const program::LineRange& range : file.data().lines) {
      if (range.size == 0 || range.line == 0 || range.address >= cpu::address_count) continue;
      const auto segment =
          range.segment != program::LineRange::no_segment ? std::optional(range.segment) : std::nullopt;
      if (Part* part = owner_of(file, segment, static_cast<std::uint16_t>(range.address), program::any_bank))
        part->lines.push_back({&file, &range});
    }
  }

  const model::MachineSetup& setup_;
  const program::Symbols& symbols_;
  const Measurements& ran_;
  /// The load that gives each address its byte.
  std::vector<const program::Image*> owners_ = std::vector<const program::Image*>(cpu::address_count);
  program::FileCache files_;
  std::vector<Part> parts_;
};

}  // namespace

Location location_of(const model::MachineSetup& setup, CodePlace place) {
  if (setup.is_in_cartridge(place.address))
    return first_rom_location + static_cast<Location>(setup.rom_offset(place.address, place.bank));
  if (setup.system == model::System::nes && place.address < nes_mirrors_end) return place.address % model::nes_ram.end;
  if (place.bank != cpu::ram_bank) return first_rom_location + place.address;
  const std::optional<program::Origin> origin = setup.origin_of(place.address, place.bank);
  return origin ? origin->address : place.address;
}

cpu::Encoded Part::encoded_at(std::uint16_t at) const {
  cpu::Encoded encoded{at};
  for (unsigned index = 0; index < encoded.bytes.size() && holds(at + index); ++index)
    encoded.bytes[index] = bytes[at + index - address];
  return encoded;
}

CodePlace Part::place_of(const model::MachineSetup& setup, std::uint16_t at) const {
  if (location < first_rom_location) return {at};
  if (!setup.cartridge) return {at, c64_rom_bank};
  return {at, static_cast<std::uint16_t>((location - first_rom_location + at - address) / nes::page_size + 1)};
}

std::vector<Part> find_parts(const model::MachineSetup& setup, const program::Symbols& symbols,
                             const Measurements& ran) {
  return PartFinder(setup, symbols, ran).run();
}

}  // namespace test65::insight
