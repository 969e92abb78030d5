// The first column is there only with `--line-numbers`. It names the file, after a colon, when that changes.
//
//   :1	;******  Processing file: defs.inc
//   14:1	.c000	e6 fb		inc $fb		        inc ptr

#include "program/symbol_text.h"

namespace test65::program {
namespace {

/// How many bytes a column such as "e6 fb" shows.
std::uint32_t count_bytes(std::string_view column) {
  std::uint32_t count = 0;
  for (std::string_view byte = take_word(column); byte.size() == 2 && parse_unsigned(byte, 16); ++count) {
    byte = take_word(column);
  }
  return count;
}

/// Under `.logical`, the address that the code runs at stands between the offset and the bytes.
std::optional<LineRange> parse_code(std::string_view columns) {
  columns = trim(columns);
  if (!take_prefix(columns, ".")) return std::nullopt;
  std::optional<std::uint32_t> address = parse_unsigned(take_word(columns), 16);
  std::string_view after = columns;
  if (const std::string_view word = take_word(after); word.size() >= 4) {
    address = parse_unsigned(word, 16);
    columns = after;
  }
  // A label that stands alone is further to the right, and might look like a byte.
  if (!address || columns.starts_with("\t\t")) return std::nullopt;
  columns = trim(columns);
  return LineRange{.address = *address, .size = count_bytes(take_until(columns, '\t'))};
}

SymbolData read(const SourceFile& file) {
  constexpr std::string_view name_follows = "file: ";
  SymbolData data;
  SourceNames sources(data);
  const std::string own_name = Path(file.path()).filename().string();
  std::unordered_map<std::string_view, std::string_view> names_by_id;
  std::string_view file_id;
  std::uint32_t own_line = 0;
  for (std::string_view rest = file.text(); !rest.empty();) {
    std::string_view line = take_line(rest);
    ++own_line;
    std::string_view place = line.starts_with('.') ? "" : take_until(line, '\t');
    const std::optional<std::uint32_t> number = parse_unsigned(take_until(place, ':'), 10);
    if (!place.empty()) file_id = trim(place);
    if (const std::size_t at = line.find(name_follows); line.starts_with(";***") && at != std::string_view::npos) {
      names_by_id[file_id] = line.substr(at + name_follows.size());
    }
    std::optional<LineRange> range = parse_code(line);
    if (!range || range->size == 0) continue;
    // Version 1.58 does not number the lines of the first file. The listing's own line shows the same text.
    const auto name = number ? names_by_id.find(file_id) : names_by_id.end();
    range->source = sources.id_of(name != names_by_id.end() ? name->second : own_name);
    range->line = name != names_by_id.end() ? *number : own_line;
    data.lines.push_back(*range);
  }
  return data;
}

bool recognises(std::string_view text) { return trim(text).starts_with("; 64tass Turbo Assembler"); }

}  // namespace

extern constinit const SymbolReader tass64_listing_symbols = {"a 64tass listing",
                                                              "write it with `64tass --line-numbers -L FILE`",
                                                              recognises,
                                                              read,
                                                              SymbolReader::Evidence::start,
                                                              true};

}  // namespace test65::program
