// Commands for the VICE monitor, as ld65, ACME, 64tass, KickAssembler and Prog8 write them.
//
//   al C:c035 .math:clamp

#include "program/symbol_text.h"

namespace test65::program {
namespace {

struct Label {
  std::string_view address;
  std::int64_t value = 0;
  std::string_view name;
};

std::optional<Label> parse_label(std::string_view line) {
  if (take_word(line) != "al") return std::nullopt;
  const std::string_view address = take_word(line);
  const std::optional<std::int64_t> value = parse_hex_value(address.substr(address.find_last_of(":$") + 1));
  std::string_view name = take_word(line);
  if (!value || !take_prefix(name, ".") || name.empty()) return std::nullopt;
  return Label{address, *value, name};
}

/// Only 64tass neither pads an address nor puts `C:` or `$` before it.
bool could_be_from_64tass(std::string_view address) {
  return address == "0" || (!address.starts_with('0') && address.find_first_of(":$") == std::string_view::npos);
}

/// The name as a Prog8 source has it: `p8b_main.p8v_score` is `main.score`.
std::string without_prog8_prefixes(std::string_view name) {
  std::string plain;
  while (!name.empty()) {
    std::string_view part = take_until(name, '.');
    if (part.starts_with("p8") && part.find('_') <= 3) take_until(part, '_');
    plain.append(part).append(name.empty() ? "" : ".");
  }
  return plain;
}

SymbolData read(const SourceFile& file) {
  SymbolData data;
  data.ignores_case = true;
  for (std::string_view rest = file.text(); !rest.empty();) {
    const std::string_view line = take_record(rest);
    if (std::string_view command = line; take_word(command) != "al") continue;
    const std::optional<Label> label = parse_label(line);
    if (!label) throw unexpected_line(file, line, "al ADDRESS .NAME");
    if (!could_be_from_64tass(label->address)) data.ignores_case = false;
    std::string name = with_dotted_scopes(label->name, ':');
    if (name.starts_with("p8")) data.symbols.push_back({without_prog8_prefixes(name), label->value});
    data.symbols.push_back({std::move(name), label->value});
  }
  return data;
}

bool recognises(std::string_view text) {
  return any_line(text, [](std::string_view line) { return parse_label(line).has_value(); });
}

}  // namespace

extern constinit const SymbolReader vice_symbols = {"a VICE label file", "assemble with `ca65 -g`", recognises, read,
                                                    SymbolReader::Evidence::any_line};

}  // namespace test65::program
