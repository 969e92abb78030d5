// One assignment to a line, as `acme -l`, `64tass -l`, `64tass --dump-labels` and NESASM write them.
//
//   	clamp	= $c035	; unused
//   demo.asm:40:1: math.clamp = $c035

#include <algorithm>

#include "program/symbol_text.h"

namespace test65::program {
namespace {

struct Assignment {
  std::string_view name;
  std::string_view value;
};

bool is_name(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, [](char c) {
    return is_name_part(c) || c == '.' || c == '@' || static_cast<unsigned char>(c) >= 0x80;
  });
}

std::optional<Assignment> parse_assignment(std::string_view line) {
  std::string_view name = trim(take_until(line, '='));
  // 64tass writes a variable with `:=`, and ACME may mark an address.
  if (name.ends_with(':')) name = trim(name.substr(0, name.size() - 1));
  if (take_prefix(name, "!addr")) name = trim(name);
  if (const std::size_t place = name.rfind(": "); place != std::string_view::npos) name = trim(name.substr(place + 1));
  if (!is_name(name) || line.empty()) return std::nullopt;
  return Assignment{name, trim(take_until(line, ';'))};
}

/// ACME indents its lines or comments on them, and NESASM starts with a comment.
bool is_from_64tass(std::string_view text) {
  return !text.starts_with('\t') && !text.starts_with(';') && !text.starts_with('!') &&
         text.find("; unused") == std::string_view::npos;
}

SymbolData read(const SourceFile& file) {
  SymbolData data;
  data.ignores_case = is_from_64tass(file.text());
  for (std::string_view rest = file.text(); !rest.empty();) {
    // Anonymous labels, floats, strings and lists are of no use to a test.
    const std::optional<Assignment> assignment = parse_assignment(take_record(rest));
    const std::optional<std::int64_t> value = assignment ? parse_value(assignment->value) : std::nullopt;
    if (value) data.symbols.push_back({std::string(assignment->name), *value});
  }
  return data;
}

/// A program's source may also start with an assignment, so over four lines in five have to be one.
bool recognises(std::string_view text) {
  std::ptrdiff_t balance = 0;
  while (!text.empty()) {
    const std::string_view line = take_record(text);
    if (!line.empty()) balance += parse_assignment(line) ? 1 : -4;
  }
  return balance > 0;
}

}  // namespace

extern constinit const SymbolReader assignments_symbols = {
    "a list of labels", "none of its values is an integer; write it with `acme -l` or `64tass -l`", recognises, read,
    SymbolReader::Evidence::any_line};

}  // namespace test65::program
