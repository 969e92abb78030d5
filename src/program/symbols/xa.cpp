// The name, the value, the block and flags. Blocks have no names. `-r` adds indented lines of references.
//
//   loop, 0xc01f, 3, 0x0000

#include "program/symbol_text.h"

namespace test65::program {
namespace {

struct Label {
  std::string_view name;
  std::int64_t value = 0;
  std::uint32_t block = 0;
};

std::optional<Label> parse_label(std::string_view line) {
  const std::string_view name = take_until(line, ',');
  if (name.empty() || !take_prefix(line, " 0x")) return std::nullopt;
  const std::optional<std::int64_t> value = parse_hex_value(take_until(line, ','));
  const std::optional<std::uint32_t> block = parse_unsigned(trim(take_until(line, ',')), 10);
  if (!value || !block) return std::nullopt;
  return Label{name, *value, *block};
}

SymbolData read(const SourceFile& file) {
  SymbolData data;
  for (std::string_view rest = file.text(); !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (first_record(line).empty() || is_blank(line[0])) continue;
    const std::optional<Label> label = parse_label(line);
    if (!label) throw unexpected_line(file, line, "NAME, 0xVALUE, BLOCK, 0xFLAGS");
    // With the block as its scope, a local label does not compete with a global one.
    const std::string scope = label->block == 0 ? "" : "block" + std::to_string(label->block) + ".";
    data.symbols.push_back({scope + std::string(label->name), label->value});
  }
  return data;
}

bool recognises(std::string_view text) { return parse_label(first_record(text)).has_value(); }

}  // namespace

extern constinit const SymbolReader xa_symbols = {"an xa label file", "assemble with `xa -l FILE`", recognises, read};

}  // namespace test65::program
