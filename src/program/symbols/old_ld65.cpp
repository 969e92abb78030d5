// The debug file of cc65 2.13 and before. It has no scopes, and says nothing of the image.
//
//   sym	"walk",value=0x00008026,addrsize=absolute,type=label

#include "base/text.h"
#include "program/symbols/readers.h"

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
    const std::optional<std::uint32_t> value = parse_ld65_hex(take_until(fields, ','));
    if (!value) throw malformed(file, line, "this symbol's value is not a number");
    data.symbols.push_back({std::string(name), static_cast<std::int32_t>(*value), 0, !fields.ends_with("type=equate")});
  }
  return data;
}

bool recognises(std::string_view text) { return text.find(symbol_start) != std::string_view::npos; }

}  // namespace

constinit const SymbolReader old_ld65_debug_file = {"a debug file of cc65 2.13", "assemble with `ca65 -g`", recognises,
                                                    read};

}  // namespace test65::program
