// The debug file of cc65 2.13 and before. It has no scopes, and says nothing of the image.
//
//   sym	"walk",value=0x00008026,addrsize=absolute,type=label

#include "program/symbol_text.h"

namespace test65::program {
namespace {

constexpr std::string_view symbol_start = "sym\t\"";
constexpr std::string_view value_start = ",value=0x";

SymbolData read(const SourceFile& file) {
  SymbolData data;
  for (std::string_view rest = file.text(); !rest.empty();) {
    const std::string_view line = trim(take_until(rest, '\n'));
    if (!line.starts_with(symbol_start)) continue;
    std::string_view fields = line.substr(symbol_start.size());
    const std::string_view name = take_until(fields, '"');
    if (!fields.starts_with(value_start)) throw malformed(file, line, "this symbol has no value");
    fields.remove_prefix(value_start.size());
    const std::optional<std::int64_t> value = parse_hex_value(take_until(fields, ','));
    if (!value) throw malformed(file, line, "this symbol's value is not a number");
    data.symbols.push_back({std::string(name), *value, 0, !fields.ends_with("type=equate")});
  }
  return data;
}

bool recognises(std::string_view text) {
  return any_line(text, [](std::string_view line) { return line.starts_with(symbol_start); });
}

}  // namespace

extern constinit const SymbolReader old_ld65_symbols = {"a debug file of cc65 2.13", "assemble with `ca65 -g`",
                                                        recognises, read, SymbolReader::Evidence::any_line};

}  // namespace test65::program
