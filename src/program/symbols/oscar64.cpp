// Nearly JSON, but some keys have no quotes and paths are not escaped, so a JSON library refuses it.
//
//   {"memory": [{"name": "main", "start": 2176, "end": 2309, "type": "NATIVE_CODE"}],
//    "functions": [{"name": "main", "lines": [{"start": 2187, "end": 2192, "source": "main.c", "line": 34}]}]}

#include "program/symbol_text.h"

namespace test65::program {
namespace {

constexpr std::string_view punctuation = "{}[]:,";
constexpr std::size_t max_depth = 64;

struct Object {
  /// The key of the list that holds it.
  std::string_view list;
  /// The key that was read last.
  std::string_view key{};
  std::string_view name{};
  std::string_view source{};
  std::string_view type{};
  std::optional<std::uint32_t> start{};
  std::optional<std::uint32_t> end{};
  std::optional<std::uint32_t> line{};

  void set(std::string_view value) {
    if (key == "name") name = value;
    if (key == "type") type = value;
    if (key == "source") source = value;
    if (key == "start") start = parse_unsigned(value, 10);
    if (key == "end") end = parse_unsigned(value, 10);
    if (key == "line") line = parse_unsigned(value, 10);
  }
};

/// A string without its quotes, or a bare word.
std::string_view take_scalar(std::string_view& text) {
  if (take_prefix(text, "\"")) return take_until(text, '"');
  const std::string_view word = text.substr(0, text.find_first_of(punctuation));
  text.remove_prefix(word.size());
  return trim(word);
}

void add(const Object& object, SymbolData& data, SourceNames& sources) {
  if (!object.start || object.end < object.start) return;
  const std::uint32_t size = *object.end - *object.start;
  if (object.list == "memory" && !object.name.empty()) {
    data.symbols.push_back({std::string(object.name), *object.start, size});
    data.symbols.back().is_procedure = object.type == "NATIVE_CODE";
  } else if (object.list == "lines" && object.line) {
    data.lines.push_back({.address = *object.start,
                          .size = size,
                          .source = sources.id_of(object.source),
                          .line = *object.line,
                          .kind = LineRange::Kind::c});
  }
}

SymbolData read(const SourceFile& file) {
  SymbolData data;
  SourceNames sources(data);
  std::string_view rest = trim(file.text()).substr(1);
  std::vector<Object> open(1);
  while (!open.empty()) {
    rest = trim(rest);
    if (rest.empty()) throw unexpected_line(file, rest, "}");
    if (take_prefix(rest, "{")) {
      if (open.size() == max_depth) throw malformed(file, rest, "objects nest too deeply");
      open.push_back({open.back().key});
    } else if (take_prefix(rest, "}")) {
      add(open.back(), data, sources);
      open.pop_back();
    } else if (punctuation.find(rest[0]) != std::string_view::npos) {
      rest.remove_prefix(1);
    } else if (const std::string_view scalar = take_scalar(rest); trim(rest).starts_with(':')) {
      open.back().key = scalar;
    } else {
      open.back().set(scalar);
    }
  }
  return data;
}

bool recognises(std::string_view text) {
  text = trim(text);
  return take_prefix(text, "{") && trim(text).starts_with("\"memory\"");
}

}  // namespace

extern constinit const SymbolReader oscar64_symbols = {"an Oscar64 debug file", "compile with `oscar64 -g`", recognises,
                                                       read};

}  // namespace test65::program
