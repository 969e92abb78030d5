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
extern const SymbolReader old_ld65_debug_file;

/// Throws FileError if the file cannot be read, has no known format, or has no symbols.
std::shared_ptr<const SymbolFile> read_symbol_file(const Path& path);

/// The low 32 bits. On a 64-bit host, ld65 writes a negative value with sixteen digits.
std::optional<std::uint32_t> parse_ld65_hex(std::string_view digits);

/// For a reader: "FILE:LINE: problem", where `part` is a view into the file's text.
FileError malformed(const SourceFile& file, std::string_view part, std::string_view problem);

}  // namespace test65::program
