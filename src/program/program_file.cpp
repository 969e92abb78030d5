#include "program/program_file.h"

#include <algorithm>
#include <array>

#include "base/format.h"
#include "base/text.h"
#include "program/image_reader.h"

namespace test65::program {

#define TEST65_FORMAT(name) extern const ImageReader name##_image;
#include "images_formats.inc"
#undef TEST65_FORMAT

namespace {

constexpr std::array readers = {
#define TEST65_FORMAT(name) &name##_image,
#include "images_formats.inc"  // NOLINT(readability-duplicate-include)
#undef TEST65_FORMAT
};

const ImageReader& reader_named(std::string_view name) {
  std::vector<std::string> names;
  for (const ImageReader* reader : readers) {
    if (reader->name == to_lower(name)) return *reader;
    names.emplace_back(reader->name);
  }
  throw FileError(format("there is no image format `{}`; the formats are {}", name, join(names, ", ")));
}

ProgramFile read_with(const ImageReader& reader, const ImageFile& file) {
  ProgramFile program = reader.read(file);
  if (program.blocks.empty() && !program.cartridge) throw FileError(format("`{}` has no bytes to load", file.path));
  return program;
}

}  // namespace

std::optional<std::uint16_t> ProgramFile::word_at(std::uint16_t address) const {
  std::optional<std::uint8_t> low;
  std::optional<std::uint8_t> high;
  const auto next = static_cast<std::uint16_t>(address + 1);
  for (const Image& block : blocks) {
    if (block.holds(address)) low = block.bytes[address - block.address];
    if (block.holds(next)) high = block.bytes[next - block.address];
  }
  if (!low || !high) return std::nullopt;
  return static_cast<std::uint16_t>(*low | *high << 8);
}

ProgramFile read_program_file(const std::string& path, std::span<const std::uint8_t> file, const LoadOptions& options) {
  const ImageFile image{path, file, options.prg};
  const bool is_placed = options.prg.address || options.prg.strip_header;
  if (!options.format.empty()) {
    const ImageReader& reader = reader_named(options.format);
    if (is_placed && !reader.takes_address) {
      throw FileError(format("the `{}` format has its own addresses and header, so `{}` takes no option for them",
                             reader.name, path));
    }
    return read_with(reader, image);
  }
  const auto* found = std::ranges::find_if(readers, [&](const ImageReader* reader) {
    return !is_placed && reader->recognises != nullptr && reader->recognises(image);
  });
  if (found == readers.end()) return read_with(prg_image, image);
  try {
    return read_with(**found, image);
  } catch (const FileError& error) {
    throw FileError(
        format("{} (taken for `{}`; if it is a PRG, use `{}`)", error.what(), (*found)->name, options.prg_option));
  }
}

}  // namespace test65::program
