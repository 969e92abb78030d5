// One line, which may stand among BeebAsm's other output. With `-dd`, names have scopes and a leading dot.
//
//   [{'ptr':251L,'.clamp.done':49211L}]

#include "program/symbol_text.h"

namespace test65::program {
namespace {

bool is_list(std::string_view line) { return line.starts_with("[{'") || line == "[{}]"; }

SymbolData read(const SourceFile& file) {
  SymbolData data;
  for (std::string_view rest = file.text(); !rest.empty();) {
    const std::string_view line = take_record(rest);
    if (!is_list(line)) continue;
    if (!line.ends_with("}]")) throw unexpected_line(file, line, "}]");
    for (std::string_view entries = line.substr(2, line.size() - 4); !entries.empty();) {
      std::string_view entry = take_until(entries, ',');
      take_until(entry, '\'');
      std::string_view name = take_until(entry, '\'');
      take_prefix(name, ".");
      take_until(entry, ':');
      const std::optional<std::int64_t> value = parse_value(trim(take_until(entry, 'L')));
      if (name.empty() || !value) throw unexpected_line(file, line, "'NAME':NUMBER");
      data.symbols.push_back({std::string(name), *value});
    }
  }
  return data;
}

bool recognises(std::string_view text) { return any_line(text, is_list); }

}  // namespace

extern constinit const SymbolReader beebasm_symbols = {"a BeebAsm label file", "assemble with `-dd -labels FILE`",
                                                       recognises, read, SymbolReader::Evidence::any_line};

}  // namespace test65::program
