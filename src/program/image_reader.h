#pragma once

// One reader for each format of image. To add a format, write images/NAME.cpp and define `NAME_image` in it.

#include "program/byte_reader.h"
#include "program/program_file.h"

namespace test65::program {

struct ImageFile {
  const std::string& path;
  std::span<const std::uint8_t> bytes;
  PrgOptions prg;

  bool starts_with(std::string_view magic) const { return as_text(bytes).starts_with(magic); }
  ByteReader reader(std::string_view part) const { return {path, bytes, part}; }
  /// Throws FileError unless the file starts with `magic`.
  ByteReader reader_after(std::string_view magic, std::string_view header) const;
};

struct ImageReader {
  /// What the `format` option calls it.
  std::string_view name;
  /// Null for a format that has no mark, and so is never guessed.
  bool (*recognises)(const ImageFile& file);
  /// Throws FileError. With `format`, it can be given a file that it does not recognise.
  ProgramFile (*read)(const ImageFile& file);
  /// Whether `address` and `strip_header` apply.
  bool takes_address = false;
};

/// Blocks of address, length and bytes, to the end of the file.
ProgramFile read_addressed_blocks(const ImageFile& file);

}  // namespace test65::program
