// The xa in the Oric's OSDK writes its labels in a form of its own.
//
//   0050 score

#include "program/symbol_text.h"

namespace test65::program {
namespace {

constexpr std::size_t address_digits = 4;

std::optional<Symbol> parse_label(std::string_view line) {
  const std::string_view digits = take_word(line);
  const std::optional<std::int64_t> value = parse_hex_value(digits);
  const std::string_view name = take_word(line);
  if (digits.size() < address_digits || !value || name.empty() || !is_name_start(name[0]) || !line.empty())
    return std::nullopt;
  return Symbol{std::string(name), *value};
}

SymbolData read(const SourceFile& file) {
  SymbolData data;
  std::string_view rest = file.text();
  for (std::string_view line = take_record(rest); !line.empty(); line = take_record(rest)) {
    if (std::optional<Symbol> label = parse_label(line)) data.symbols.push_back(std::move(*label));
  }
  return data;
}

/// One such line could be anything, so all of them have to fit.
bool recognises(std::string_view text) {
  return !first_record(text).empty() &&
         !any_line(text, [](std::string_view line) { return !line.empty() && !parse_label(line); });
}

}  // namespace

extern constinit const SymbolReader osdk_symbols = {"an OSDK label file", "assemble with `xa -l FILE`", recognises,
                                                    read};

}  // namespace test65::program
