//   --- Symbol List (sorted by symbol)
//   5.loop                   c01f              (R )
//   TITLE                    64656d6f      str          "demo"
//   --- End of Symbol List.

#include "program/symbol_text.h"

namespace test65::program {
namespace {

SymbolData read(const SourceFile& file) {
  SymbolData data;
  std::string_view rest = file.text();
  std::string_view last = take_record(rest);
  for (std::string_view line = take_record(rest); !line.empty(); last = line, line = take_record(rest)) {
    if (line.starts_with("--- End of Symbol List")) return data;
    std::string_view fields = line;
    const std::string_view name = take_word(fields);
    const std::optional<std::int64_t> value = parse_hex_value(take_word(fields));
    if (!value) throw unexpected_line(file, line, "NAME HEX");
    // The number means nothing for a string, an expression macro or a name that was never defined.
    const std::string_view flag = take_word(fields);
    if (flag != "str" && flag != "eqm" && flag != "????") data.symbols.push_back({std::string(name), *value});
  }
  throw unexpected_line(file, last, "--- End of Symbol List.");
}

bool recognises(std::string_view text) { return first_record(text).starts_with("--- Symbol List"); }

}  // namespace

extern constinit const SymbolReader dasm_symbols = {"a dasm symbol file", "assemble with `dasm -sFILE`", recognises,
                                                    read};

}  // namespace test65::program
