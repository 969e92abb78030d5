// .label player=$3020 {
//   .label loop=$3021
// }

#include "base/format.h"
#include "program/symbol_text.h"

namespace test65::program {
namespace {

/// Names grow with their depth, so without a limit a small file could fill memory.
constexpr std::size_t max_scope_length = 4096;

bool take_directive(std::string_view& line, std::string_view directive) {
  if (!line.starts_with(directive) || line.size() == directive.size() || !is_blank(line[directive.size()])) {
    return false;
  }
  line = trim(line.substr(directive.size()));
  return true;
}

/// Unlike other toolchains' values, $FFFFFFFE stays positive, as it does in sim6502.
std::optional<std::int64_t> parse_label_value(std::string_view text) {
  return text.starts_with('$') ? parse_digits(text.substr(1), 16) : parse_digits(text, 10);
}

SymbolData read(const SourceFile& file) {
  SymbolData data;
  std::string scope;
  std::vector<std::size_t> outer_lengths;
  for (std::string_view rest = file.text(); !rest.empty();) {
    std::string_view line = take_until(rest, '\n');
    line = trim(line.substr(0, line.find("//")));
    if (line == "}" && !outer_lengths.empty()) {
      scope.resize(outer_lengths.back());
      outer_lengths.pop_back();
    }
    const bool opens = line.ends_with('{');
    if (opens) line = trim(line.substr(0, line.size() - 1));
    std::string_view name;
    if (take_directive(line, ".label")) {
      name = trim(take_until(line, '='));
      if (const auto value = parse_label_value(trim(line))) data.symbols.push_back({scope + std::string(name), *value});
    } else if (take_directive(line, ".namespace")) {
      name = line;
    }
    if (!opens) continue;
    outer_lengths.push_back(scope.size());
    if (!name.empty()) scope.append(name).append(".");
    if (scope.size() > max_scope_length) {
      throw malformed(file, line, format("the scope's name is longer than the limit of {}", max_scope_length));
    }
  }
  return data;
}

bool recognises(std::string_view text) {
  return any_line(text, [](std::string_view line) { return take_directive(line, ".label"); });
}

}  // namespace

extern constinit const SymbolReader kickassembler_symbols = {
    "a KickAssembler symbol file", "assemble with `-symbolfile`", recognises, read, SymbolReader::Evidence::any_line};

}  // namespace test65::program
