#include "run/mutation/homes.h"

#include <algorithm>

namespace test65::run {
namespace {

/// Locations in ROM follow those in RAM.
constexpr insight::Location rom_location = cpu::address_count;

}  // namespace

HomeFinder::HomeFinder(const model::MachineSetup& setup, std::span<const insight::Part> parts)
    : setup_(setup), parts_(parts) {
  for (const insight::Part& part : parts) copies_.push_back(copies_of(part));
}

bool HomeFinder::is_in_segment(insight::Location location) const {
  return std::ranges::any_of(parts_, [&](const insight::Part& part) {
    return part.file != nullptr && part.is_resident && part.holds_location(location);
  });
}

/// A debug file does not say where a segment is loaded, so its bytes are looked for outside the other segments.
std::vector<model::Patch> HomeFinder::copies_of(const insight::Part& part) const {
  std::vector<model::Patch> copies;
  if (part.file == nullptr || part.location >= rom_location) return copies;
  const auto search = [&](const Bytes& source, insight::Location start) {
    for (auto at = source.begin();
         (at = std::search(at, source.end(), part.bytes.begin(), part.bytes.end())) != source.end(); ++at) {
      const auto offset = static_cast<insight::Location>(at - source.begin());
      if (is_in_segment(start + offset)) continue;
      copies.push_back({&source, offset});
      return;
    }
  };
  for (const auto& image : setup_.loads) {
    const bool is_mirror = image->origin && image->origin->file == part.file && image->origin->segment == part.segment;
    const bool may_be_copied = !part.is_resident || !part.file->data().segments[part.segment].read_only;
    if (is_mirror || (!image->origin && may_be_copied)) search(image->bytes, image->address);
  }
  if (setup_.cartridge) search(setup_.cartridge->rom, rom_location);
  return copies;
}

std::vector<model::Patch> HomeFinder::homes_of(const insight::MappedInstruction& instruction) const {
  const auto [address, bank] = instruction.place;
  std::vector<model::Patch> homes = copies_[instruction.part];
  for (model::Patch& home : homes) home.offset += address - parts_[instruction.part].address;
  if (!instruction.is_resident) return homes;
  if (setup_.is_in_cartridge(address)) {
    homes.push_back({&setup_.cartridge->rom, setup_.rom_offset(address, bank)});
  } else if (const program::Image* image = setup_.load_at(address); image != nullptr && bank == cpu::ram_bank) {
    homes.push_back({&image->bytes, std::size_t{address} - image->address});
  }
  std::erase_if(homes,
                [&](const model::Patch& home) { return home.offset + instruction.length > home.source->size(); });
  return homes;
}

const std::string& HomeFinder::path_of(const model::Patch& home) const {
  const auto image = std::ranges::find(setup_.loads, home.source, [](const auto& load) { return &load->bytes; });
  return image != setup_.loads.end() ? (*image)->path : setup_.cartridge->path;
}

}  // namespace test65::run
