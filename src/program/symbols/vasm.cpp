//   Source: "demo.s"
//   00:C00D F8              	     9:         sed
//   00:C00E E6FB            	     1M         inc ptr
//
//   Symbols by name:
//   AddScore                         A:C00D

#include "program/symbol_text.h"

namespace test65::program {
namespace {

/// Leaves what follows the code in `rest`.
void read_lines(std::string_view& rest, SymbolData& data) {
  SourceNames sources(data);
  std::optional<std::uint32_t> source;
  std::uint32_t number = 0;
  while (!rest.empty()) {
    std::string_view line = take_line(rest);
    if (line.starts_with("Symbols by name:")) return;
    if (take_prefix(line, "Source: \"")) {
      source = sources.id_of(take_until(line, '"'));
      continue;
    }
    std::string_view code = take_until(line, '\t');
    // A line from a macro or a repeat has a letter in place of the colon, and belongs to the line that started it.
    if (const std::string_view word = take_word(line); word.ends_with(':')) {
      number = parse_unsigned(word.substr(0, word.size() - 1), 10).value_or(number);
    }
    take_until(code, ':');
    const std::optional<std::uint32_t> address = parse_unsigned(take_word(code), 16);
    const auto size = static_cast<std::uint32_t>(take_word(code).size() / 2);
    if (source && address) data.lines.push_back({.address = *address, .size = size, .source = *source, .line = number});
  }
}

SymbolData read(const SourceFile& file) {
  SymbolData data;
  std::string_view rest = file.text();
  read_lines(rest, data);
  while (!rest.empty()) {
    std::string_view line = take_record(rest);
    if (line.starts_with("Symbols by value:")) break;
    const std::string_view name = take_word(line);
    std::string_view digits = take_word(line);
    // Other kinds are imports, and offsets into sections that the linker has yet to place.
    const std::string_view kind = take_until(digits, ':');
    if (kind != "A" && kind != "E" && kind != "S") continue;
    const std::optional<std::int64_t> value = parse_hex_value(digits);
    if (!value) throw unexpected_line(file, name, "NAME A:HEX");
    data.symbols.push_back({std::string(name), *value, 0, kind == "A"});
  }
  return data;
}

bool recognises(std::string_view text) { return first_record(text) == "Sections:"; }

}  // namespace

extern constinit const SymbolReader vasm_symbols = {
    "a vasm listing", "give the code an address with `org`, and assemble without `-Lns`", recognises, read};

}  // namespace test65::program
