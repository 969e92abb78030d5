#pragma once

// One reader for each toolchain's symbol file. To add a format, write symbols/NAME.cpp and define NAME_symbols in it.

#include "program/symbol_file.h"

namespace test65::program {

struct SymbolReader {
  /// What `recognises` looks at. A mark at the start of a file outweighs a line that might stand anywhere in it.
  enum class Evidence : std::uint8_t { start, any_line };

  std::string_view name;
  /// How to make the toolchain write symbols, for a file that has none.
  std::string_view advice;
  /// Judges by content: extensions mean nothing.
  bool (*recognises)(std::string_view text);
  /// Throws FileError, with the file and line, if the text breaks the format.
  SymbolData (*read)(const SourceFile& file);
  Evidence evidence = Evidence::start;
  /// A listing, which is worth reading without any symbols.
  bool gives_only_lines = false;
};

/// Throws FileError if the file cannot be read, has no known format, or has no symbols.
std::shared_ptr<const SymbolFile> read_symbol_file(const Path& path);

/// For a reader: "FILE:LINE: problem", where `part` is a view into the file's text.
FileError malformed(const SourceFile& file, std::string_view part, std::string_view problem);

}  // namespace test65::program
