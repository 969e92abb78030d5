#include "formats/suite/program_loader.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"

namespace test65::formats::suite {
namespace {

using model::System;
using program::Segment;

struct RomChip {
  std::string_view name;
  std::uint16_t address;
  std::size_t size;
};
constexpr auto c64_roms = std::to_array<RomChip>(
    {{"basic", 0xA000, 0x2000}, {"kernal", 0xE000, 0x2000}, {"chargen", 0xD000, 0x1000}, {"char", 0xD000, 0x1000}});

/// A segment that is copied elsewhere before it runs is stored where the one before it in the file ends.
std::vector<program::Image> stored_copies(const std::string& path, std::span<const std::uint8_t> file,
                                          std::vector<Segment> segments) {
  std::erase_if(segments, [](const Segment& segment) { return segment.image.empty() || segment.size == 0; });
  std::ranges::sort(segments, {}, &Segment::image_offset);
  std::vector<program::Image> copies;
  for (std::size_t index = 1; index < segments.size(); ++index) {
    const Segment& before = segments[index - 1];
    Segment& segment = segments[index];
    const std::uint32_t stored_at = before.start + before.size;
    const bool follows = segment.image == before.image && segment.image_offset == before.image_offset + before.size;
    if (!follows || segment.read_only || segment.start == stored_at || stored_at + segment.size > 0x10000) continue;
    copies.push_back(program::place_image(path, stored_at, file.subspan(segment.image_offset, segment.size)));
    segment.start = stored_at;
  }
  return copies;
}

/// Whether the file says itself where it goes. A raw one can look as if it did, but then puts the segment elsewhere.
bool agrees_with_own_header(const std::string& path, std::span<const std::uint8_t> file, const Segment& segment) {
  if (program::Cartridge::has_magic(file)) return true;
  if (std::uint64_t{segment.image_offset} + segment.size > file.size()) return false;
  try {
    return std::ranges::any_of(program::read_program_file(path, file, {}).blocks, [&](const program::Image& block) {
      return segment.start >= block.address && std::uint64_t{segment.start} + segment.size <= block.end() &&
             std::ranges::equal(std::span(block.bytes).subspan(segment.start - block.address, segment.size),
                                file.subspan(segment.image_offset, segment.size));
    });
  } catch (const FileError&) {
    return false;
  }
}

}  // namespace

ProgramLoader::ProgramLoader(std::optional<System> system, Reading& reading)
    : reading_(&reading), target_{{system.value_or(System::generic_6502)}}, is_system_named_(system.has_value()) {}

void ProgramLoader::load(const Path& path, const program::LoadOptions& options, const Span& where) {
  program::ProgramFile file = program::read_program_file(path.string(), *reading_->files.bytes(path), options);
  const bool is_guessed = options.format.empty() && !options.prg.address && !options.prg.strip_header;
  if (is_guessed && file.is_prg) warn_unless_like_a_prg(path, where);
  paths_.push_back(path);
  if (file.is_65c02 && !is_system_named_) target_.machine.system = System::generic_65c02;
  if (file.sim65_stack_pointer) target_.c_stack_pointer = file.sim65_stack_pointer;
  target_.is_llvm_mos = target_.is_llvm_mos || file.is_llvm_mos;
  if (file.cartridge) insert(file.cartridge, where);
  for (program::Image& block : file.blocks) add(std::move(block), where);
}

void ProgramLoader::warn_unless_like_a_prg(const Path& path, const Span& where) const {
  constexpr auto other_endings = std::to_array<std::string_view>(
      {".nes", ".xex", ".obx", ".hex", ".ihx", ".srec", ".s19", ".mon", ".elf", ".o65"});
  if (std::ranges::count(other_endings, to_lower(path.extension().string())) == 0) return;
  reading_->diagnostics.add({Trouble::warning, where,
                             format("`{}` lacks the marks of the format that its name suggests", path.string()),
                             "is loaded as a PRG", "name its format with `format = \"NAME\"`"});
}

void ProgramLoader::load_image_of(const program::SymbolFile& debug_file, const Span& where) {
  const std::vector<Segment>& segments = debug_file.data().segments;
  const auto named = std::ranges::max_element(
      segments, {}, [](const Segment& segment) { return segment.image.empty() ? 0 : segment.size; });
  if (named->image.empty()) return;
  const std::optional<Path> path = debug_file.find(named->image);
  if (!path) {
    throw FileError(format("cannot find `{}`, the image that `{}` names; give its path with `load`", named->image,
                           debug_file.path().string()));
  }
  const auto bytes = reading_->files.bytes(*path);
  if (agrees_with_own_header(path->string(), *bytes, *named)) return load(*path, {}, where);
  program::Layout layout = program::lay_out_segments(debug_file, {}, reading_->files);
  std::vector<Segment> in_file = segments;
  std::erase_if(in_file, [&](const Segment& segment) { return segment.image != named->image; });
  for (program::Image& copy : stored_copies(path->string(), *bytes, std::move(in_file))) add(std::move(copy), where);
  for (program::Image& image : layout.images) add(std::move(image), where);
}

void ProgramLoader::add(program::Image image, const Span& where) {
  if (target_.machine.system == System::c64) warn_if_hidden(image, where);
  const auto is_in = [&](model::AddressRange range) {
    return image.address >= range.begin && image.end() <= range.end;
  };
  const model::AddressRange upper_ram = {model::nes_cartridge_ram.begin,
                                         target_.machine.cartridge ? model::nes_cartridge_ram.end : 0x10000};
  if (target_.machine.system == System::nes && !is_in(model::nes_ram) && !is_in(upper_ram)) {
    throw FileError(format("`{}` would load at {}-{}, but the NES has RAM only at $0000-$07FF and $6000-$7FFF",
                           image.path, hex_address(image.address),
                           hex_address(static_cast<std::int64_t>(image.end()) - 1)));
  }
  target_.machine.loads.push_back(reading_->machines.share(std::move(image)));
}

void ProgramLoader::insert(const std::shared_ptr<const program::Cartridge>& cartridge, const Span& where) {
  if (!is_system_named_) target_.machine.system = System::nes;
  if (!cartridge->trainer.empty())
    add(program::place_image(cartridge->path, program::Cartridge::trainer_start, cartridge->trainer), where);
  if (target_.machine.system == System::nes) {
    target_.machine.cartridge = reading_->machines.share(cartridge);
    return;
  }
  target_.copied_cartridge = cartridge;
  std::int64_t address = nes::rom_start;
  for (const std::size_t page : cartridge->mapper.pages()) {
    add(program::place_image(cartridge->path, address,
                             std::span(cartridge->rom).subspan(page * nes::page_size, nes::page_size)),
        where);
    address += nes::page_size;
  }
}

void ProgramLoader::warn_if_hidden(const program::Image& image, const Span& where) const {
  const auto* chip = std::ranges::find_if(c64_roms, [&](const RomChip& rom) {
    return image.address < rom.address + rom.size && image.end() > rom.address;
  });
  if (chip == c64_roms.end()) return;
  reading_->diagnostics.add(
      {Trouble::warning, where,
       format("part of `{}` is hidden by the ROM or I/O at {}", image.path, hex_address(chip->address)),
       format("loads into RAM at {}-{}", hex_address(image.address),
              hex_address(static_cast<std::int64_t>(image.end()) - 1)),
       "the program or the test must bank it in through $01"});
}

void ProgramLoader::load_rom(const syntax::Node& name, const Path& path) {
  const auto* chip = std::ranges::find(c64_roms, to_lower(name.text), &RomChip::name);
  if (chip == c64_roms.end()) {
    reading_->diagnostics.add({.span = name.span,
                               .message = format("there is no ROM named `{}`", name.text),
                               .help = "the ROMs are `basic`, `kernal` and `chargen`"});
    return;
  }
  const auto bytes = reading_->files.bytes(path);
  if (bytes->size() > chip->size) {
    throw FileError(format("`{}` has {}, but the {} ROM holds {}", path.string(), counted(bytes->size(), "byte"),
                           chip->name, with_commas(chip->size)));
  }
  target_.machine.roms.push_back(reading_->machines.share(program::place_image(path.string(), chip->address, *bytes)));
}

model::Block ProgramLoader::c_start_up(const program::Symbols& symbols, const Span& where) const {
  model::ExpressionPool& pool = reading_->plan.expressions;
  model::Block block;
  for (const auto& file : symbols.files()) {
    for (const Segment& segment : file->data().segments) {
      if (segment.size == 0 || (segment.name != "BSS" && (segment.name != "DATA" || segment.image.empty()))) continue;
      auto bytes = std::make_shared<Bytes>(std::min<std::size_t>(segment.size, 0x10000));
      if (segment.name == "DATA") {
        // The image may have been renamed since it was linked.
        const auto loaded = std::ranges::find(paths_, Path(segment.image).filename(), &Path::filename);
        const Path path = loaded != paths_.end() ? *loaded
                          : !paths_.empty()      ? paths_.front()
                                                 : file->find(segment.image).value_or(segment.image);
        const auto image = reading_->files.bytes(path);
        if (image->size() < std::uint64_t{segment.image_offset} + bytes->size()) {
          throw FileError(format("`{}` ends before the DATA that `{}` puts in it; are they from the same build?",
                                 path.string(), file->path().string()));
        }
        std::copy_n(image->begin() + segment.image_offset, bytes->size(), bytes->begin());
      }
      block.push_back({where, model::StoreItems{pool.constant(segment.start, where), pool.keep({{{.bytes = bytes}}})}});
    }
  }
  return block;
}

}  // namespace test65::formats::suite
