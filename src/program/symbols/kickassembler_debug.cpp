// XML, with one tag or one row of values to a line.
//
//   <Segment name="Default" dest="" values="START,END,FILE_IDX,LINE1,COL1,LINE2,COL2">
//      <Block name="Unnamed">
//         $0801,$080d,1,6,1,6,5

#include <algorithm>

#include "base/format.h"
#include "program/symbol_text.h"

namespace test65::program {
namespace {

/// Reads rows by the column names that their section's tag gives.
class Table {
 public:
  explicit Table(const SourceFile& file) : file_(file) {}

  void start(std::string_view tag) {
    constexpr std::string_view attribute = " values=\"";
    const std::size_t at = tag.find(attribute);
    if (at == std::string_view::npos) return;
    section_ = tag.substr(1, tag.find(' ') - 1);
    tag.remove_prefix(at + attribute.size());
    columns_ = take_until(tag, '"');
  }

  std::string_view section() const { return section_; }

  /// The last column may hold commas, as a path does.
  std::string_view text(std::string_view row, std::string_view column) const {
    std::string_view cells = row;
    for (std::string_view columns = columns_; !columns.empty() && !cells.empty(); take_until(cells, ',')) {
      if (take_until(columns, ',') == column) return columns.empty() ? cells : take_until(cells, ',');
    }
    throw malformed(file_, row, format("this row has no {}", column));
  }

  std::uint32_t number(std::string_view row, std::string_view column) const {
    std::string_view digits = text(row, column);
    const int base = take_prefix(digits, "$") ? 16 : 10;
    const std::optional<std::uint32_t> value = parse_unsigned(digits, base);
    if (!value) throw malformed(file_, row, format("this row's {} is not a number", column));
    return *value;
  }

 private:
  const SourceFile& file_;
  std::string_view section_;
  std::string_view columns_;
};

SymbolData read(const SourceFile& file) {
  SymbolData data;
  SourceNames names(data);
  std::unordered_map<std::uint32_t, std::uint32_t> sources;
  Table table(file);
  for (std::string_view rest = trim(file.text()); !rest.empty();) {
    const std::string_view row = take_record(rest);
    if (row == "</C64debugger>") return data;
    if (row.starts_with('<')) {
      table.start(row);
    } else if (table.section() == "Sources") {
      sources[table.number(row, "INDEX")] = names.id_of(table.text(row, "FILE"));
    } else if (table.section() == "Labels") {
      data.symbols.push_back({std::string(table.text(row, "NAME")), table.number(row, "ADDRESS")});
    } else if (table.section() == "Segment") {
      const auto source = sources.find(table.number(row, "FILE_IDX"));
      if (source == sources.end()) throw malformed(file, row, "this row's source file is not listed");
      const std::uint32_t start = table.number(row, "START");
      data.lines.push_back({.address = start,
                            .size = std::max(table.number(row, "END") + 1, start) - start,
                            .source = source->second,
                            .line = table.number(row, "LINE1")});
    }
  }
  throw unexpected_line(file, file.text().substr(trim(file.text()).size()), "</C64debugger>");
}

bool recognises(std::string_view text) { return first_record(text).starts_with("<C64debugger"); }

}  // namespace

extern constinit const SymbolReader kickassembler_debug_symbols = {
    "a KickAssembler debug file", "the program has no labels; assemble it with `-debugdump`", recognises, read};

}  // namespace test65::program
