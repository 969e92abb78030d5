#pragma once

// One reader for each toolchain's symbol file. To add a format, write its file and list it in readers.cpp.

#include "program/symbol_file.h"

namespace test65::program {

struct SymbolReader {
  std::string_view name;
  /// How to make the toolchain write symbols, for a file that has none.
  std::string_view advice;
  /// Judges by content: extensions mean nothing.
  bool (*recognises)(std::string_view text);
  /// Throws FileError, with the file and line, if the text breaks the format.
  SymbolData (*read)(const SourceFile& file);
};

extern const SymbolReader kickassembler_symbols;
extern const SymbolReader ld65_debug_file;

/// Throws FileError if the file cannot be read, has no known format, or has no symbols.
std::shared_ptr<const SymbolFile> read_symbol_file(const Path& path);

/// For a reader: "FILE:LINE: problem", where `part` is a view into the file's text.
FileError malformed(const SourceFile& file, std::string_view part, std::string_view problem);

}  // namespace test65::program
