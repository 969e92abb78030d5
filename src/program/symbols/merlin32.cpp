// A table of source lines, and in newer versions the symbols after it.
//
//    Line | # File  Line | Line Type | MX | Reloc | Size | Address  Object Code | Source Code
//      37 | 1 demo.s  17 | Code      | 11 |       |    1 | 00/C00D : F8         | AddScore  sed
//
//     Equates:
//       LIMIT =  100

#include <array>

#include "program/symbol_text.h"

namespace test65::program {
namespace {

struct Row {
  std::string_view source;
  std::uint32_t line = 0;
  std::string_view type;
  std::uint32_t address = 0;
  std::uint32_t size = 0;
  std::string_view statement;
};

std::optional<Row> parse_row(std::string_view text) {
  enum Column : std::uint8_t { place = 1, type = 2, size = 5, code = 6 };
  std::array<std::string_view, code + 1> cells;
  for (std::string_view& cell : cells) cell = trim(take_until(text, '|'));

  take_word(cells[place]);
  const std::size_t last_blank = cells[place].rfind(' ');
  const std::optional<std::uint32_t> line = parse_unsigned(cells[place].substr(last_blank + 1), 10);
  take_until(cells[code], '/');
  const std::optional<std::uint32_t> address = parse_unsigned(take_word(cells[code]), 16);
  if (!line || !address) return std::nullopt;
  take_prefix(text, " ");
  return Row{trim(cells[place].substr(0, last_blank)),    *line, cells[type], *address,
             parse_unsigned(cells[size], 10).value_or(0), text};
}

/// For the versions that have no symbol table. The value of a constant shows only if it is a plain number.
std::optional<Symbol> symbol_in(Row row) {
  if (row.statement.empty() || !is_name_start(row.statement[0])) return std::nullopt;
  std::string name(take_word(row.statement));
  if (row.type == "Code" || row.type == "Data" || row.type == "Empty" || row.type == "Macro") {
    return Symbol{std::move(name), row.address};
  }
  take_word(row.statement);
  const std::optional<std::int64_t> value = parse_value(take_word(row.statement));
  if (row.type != "Equivalence" || !value) return std::nullopt;
  return Symbol{std::move(name), *value, 0, false};
}

SymbolData read(const SourceFile& file) {
  SymbolData data;
  SourceNames sources(data);
  std::vector<Symbol> symbols_in_rows;
  std::string_view rest = file.text();
  while (!rest.empty()) {
    const std::string_view line = take_record(rest);
    if (line.starts_with("Symbol Table")) break;
    const std::optional<Row> row = parse_row(line);
    if (!row) continue;
    if (std::optional<Symbol> symbol = symbol_in(*row)) symbols_in_rows.push_back(std::move(*symbol));
    if (row->size == 0) continue;
    data.lines.push_back(
        {.address = row->address, .size = row->size, .source = sources.id_of(row->source), .line = row->line});
  }

  for (bool are_labels = true; !rest.empty();) {
    std::string_view line = take_record(rest);
    // The second table repeats the first in another order.
    if (line.starts_with("Symbol Table")) break;
    if (line.ends_with(':')) are_labels = line == "Labels:";
    const std::string_view name = trim(take_until(line, '='));
    if (const auto value = parse_value(trim(line))) data.symbols.push_back({std::string(name), *value, 0, are_labels});
  }
  if (data.symbols.empty()) data.symbols = std::move(symbols_in_rows);
  return data;
}

bool recognises(std::string_view text) {
  return take_record(text).starts_with("---") && take_record(text).find("| Line Type") != std::string_view::npos;
}

}  // namespace

extern constinit const SymbolReader merlin32_symbols = {"a Merlin32 listing", "assemble with `merlin32 -V`", recognises,
                                                        read};

}  // namespace test65::program
