//   mads 2.1.5 build 3 (21 Feb 22)
//   Label table:
//   00	3400	PLAYER.INIT

#include "program/symbol_text.h"

namespace test65::program {
namespace {

/// From here up, the first column gives the kind of symbol instead of a bank.
constexpr std::uint32_t first_kind = 0xFFF0;

/// Removes the two lines above the table.
bool take_heading(std::string_view& text) {
  return to_lower(take_record(text).substr(0, 3)) == "mad" && take_record(text) == "Label table:";
}

SymbolData read(const SourceFile& file) {
  SymbolData data;
  data.ignores_case = true;
  std::string_view rest = file.text();
  take_heading(rest);
  for (std::string_view line = take_record(rest); !line.empty(); line = take_record(rest)) {
    std::string_view fields = line;
    const std::optional<std::uint32_t> bank = parse_unsigned(take_word(fields), 16);
    const std::optional<std::int64_t> value = parse_hex_value(take_word(fields));
    const std::string_view name = take_word(fields);
    if (!bank || !value || name.empty()) throw unexpected_line(file, line, "BANK VALUE NAME");
    data.symbols.push_back(
        {.name = std::string(name), .value = *value, .bank = *bank < first_kind ? bank : std::nullopt});
  }
  return data;
}

bool recognises(std::string_view text) { return take_heading(text); }

}  // namespace

extern constinit const SymbolReader mads_symbols = {"a MADS label table", "assemble with `mads -t`", recognises, read};

}  // namespace test65::program
