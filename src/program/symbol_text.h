#pragma once

// The lines, words and numbers that symbol files in text have in common.

#include "base/text.h"
#include "program/symbol_reader.h"

namespace test65::program {

/// Removes and returns the first line, without its line break.
std::string_view take_line(std::string_view& text);

/// Removes and returns the first run of characters that are not blank, and the blanks before it.
std::string_view take_word(std::string_view& text);

/// Removes `prefix` if the text starts with it.
bool take_prefix(std::string_view& text, std::string_view prefix);

/// Removes lines up to one that is neither blank nor a `;` comment, and returns it trimmed. Empty at the end.
std::string_view take_record(std::string_view& text);
std::string_view first_record(std::string_view text);

/// Whether `test` accepts one of the trimmed lines.
bool any_line(std::string_view text, bool (*test)(std::string_view line));

/// Toolchains write a negative value in two's complement, with eight digits or with sixteen.
std::optional<std::int64_t> parse_hex_value(std::string_view digits);

/// Hex after `$`, or decimal, with or without a minus sign.
std::optional<std::int64_t> parse_value(std::string_view text);

/// An address, size, bank or line number.
std::optional<std::uint32_t> parse_unsigned(std::string_view digits, int base);

/// The name with a dot for each of the toolchain's `separator` between scopes.
std::string with_dotted_scopes(std::string_view name, char separator);

/// The error for a line that lacks the form that `shape` shows.
FileError unexpected_line(const SourceFile& file, std::string_view line, std::string_view shape);

/// Adds source files to the data, each name once.
class SourceNames {
 public:
  explicit SourceNames(SymbolData& data) : data_(data) {}

  /// The value for LineRange::source. `name` must outlive this.
  std::uint32_t id_of(std::string_view name);

 private:
  SymbolData& data_;
  std::unordered_map<std::string_view, std::uint32_t> ids_;
};

}  // namespace test65::program
