#include "program/image.h"

#include "base/format.h"

namespace test65::program {

Image place_image(const std::string& path, std::int64_t address, std::span<const std::uint8_t> bytes) {
  if (bytes.empty()) throw FileError(format("`{}` has no bytes to load", path));
  if (address < 0 || address > 0xFFFF) {
    throw FileError(format("cannot load `{}` at {}, outside $0000-$FFFF", path, hex_and_decimal(address, 4)));
  }
  Image image{path, static_cast<std::uint16_t>(address), Bytes(bytes.begin(), bytes.end())};
  if (image.end() > 0x10000) {
    throw FileError(
        format("`{}` runs past $FFFF: {} at {}", path, counted(bytes.size(), "byte"), hex_address(address)));
  }
  return image;
}

Image read_prg(const std::string& path, std::span<const std::uint8_t> file, const PrgOptions& options) {
  const bool strips = options.strip_header.value_or(!options.address);
  if (file.empty()) throw FileError(format("`{}` is empty", path));
  if (file.size() < 2 && (strips || !options.address)) {
    throw FileError(format("`{}` is too short for its two-byte load address", path));
  }
  return place_image(path, options.address ? *options.address : little_endian_word(file, 0),
                     file.subspan(strips ? 2 : 0));
}

}  // namespace test65::program
