// A macro call or an include has the number 0, and the lines that it brings in count from 1.
//
//   ------- FILE demo.asm LEVEL 1 PASS 2
//        35  c029		       91 fb	   .loop      sta	(ptr),y
//         0  c02b					      inc16	ptr
//         1  c02b		       e6 fb		      inc	ptr

#include <algorithm>

#include "program/symbol_text.h"

namespace test65::program {
namespace {

constexpr std::string_view file_heading = "------- FILE ";
constexpr std::size_t address_end_column = 13;
constexpr std::size_t bytes_column = 31;
constexpr std::size_t label_column = 43;
constexpr std::size_t max_macro_depth = 64;

struct Row {
  std::uint32_t number = 0;
  /// Absent in a segment that is not written, and before the first `org`.
  std::optional<std::uint32_t> address{};
  std::uint32_t size = 0;
  std::string operation{};
  std::string operand{};
};

std::string without_tabs(std::string_view line) {
  std::string text;
  for (const char c : line) text.append(c == '\t' ? 8 - text.size() % 8 : 1, c == '\t' ? ' ' : c);
  return text;
}

std::optional<Row> parse_row(std::string_view line) {
  std::string text = without_tabs(line);
  text.resize(text.size() + label_column + 1, ' ');
  // An address of five digits pushes the rest of the line to the right.
  if (!is_blank(text[address_end_column])) text.erase(bytes_column - 1, 1);
  std::string_view start = std::string_view(text).substr(0, bytes_column);
  const std::optional<std::uint32_t> number = parse_unsigned(take_word(start), 10);
  if (!number) return std::nullopt;
  const std::optional<std::uint32_t> address = parse_unsigned(take_word(start), 16);
  const std::string_view bytes = trim(std::string_view(text).substr(bytes_column, label_column - bytes_column));
  // A dash marks a line that a false condition skips.
  if (bytes == "-") return Row{*number};
  std::string_view statement = std::string_view(text).substr(label_column);
  if (!is_blank(statement[0])) take_word(statement);
  std::string_view operation = take_word(statement);
  take_prefix(operation, ".");
  return Row{*number, trim(start).empty() ? address : std::nullopt, static_cast<std::uint32_t>(bytes.size() + 1) / 3,
             to_lower(operation), to_lower(take_word(statement))};
}

/// Follows the numbering, to find the line in a file that each row comes from.
class Numbering {
 public:
  std::uint32_t line() const { return levels_.front().line; }
  bool is_in_definition() const { return definition_.has_value(); }
  void resume_at(std::uint32_t line) { levels_.assign(1, {line}); }

  void follow(const Row& row) {
    if (row.number == 0) {
      enter(row.operation);
      return;
    }
    leave_macros_before(row.number);
    levels_.back().line = row.number;
    if (row.operation == "mac" || row.operation == "macro") definition_ = {row.operand, row.number};
    if (row.operation == "endm" && definition_) {
      lengths_[definition_->first] = row.number - definition_->second - 1;
      definition_.reset();
    }
  }

  /// For a line that has no number of its own.
  void step() {
    while (levels_.size() > 1 && levels_.back().line >= levels_.back().length) levels_.pop_back();
    ++levels_.back().line;
  }

 private:
  struct Level {
    std::uint32_t line = 0;
    /// Unknown if `list off` hid the macro's definition.
    std::uint32_t length = UINT32_MAX;
  };

  void enter(const std::string& macro) {
    step();
    const auto length = lengths_.find(macro);
    if (levels_.size() < max_macro_depth)
      levels_.push_back({0, length == lengths_.end() ? UINT32_MAX : length->second});
  }

  /// A number that continues no level is a `repeat` going back, or follows lines that are not listed.
  void leave_macros_before(std::uint32_t number) {
    const auto continued = std::find_if(levels_.rbegin(), levels_.rend(), [&](const Level& level) {
      return number == level.line + 1 && number <= level.length;
    });
    if (continued != levels_.rend()) {
      levels_.erase(continued.base(), levels_.end());
    } else if (number > levels_.back().line) {
      levels_.resize(1);
    }
  }

  /// The file, and then the macros that are being expanded.
  std::vector<Level> levels_ = {Level()};
  std::optional<std::pair<std::string, std::uint32_t>> definition_;
  std::unordered_map<std::string, std::uint32_t> lengths_;
};

/// The listing shows where code is stored, but after `rorg` it runs elsewhere.
class Relocation {
 public:
  void follow(const Row& row) {
    if (row.operation == "seg" || row.operation == "seg.u") segment_ = row.operand;
    if (row.operation == "rend") distances_.erase(segment_);
    if (row.operation == "org" && distances_.contains(segment_)) distances_[segment_].reset();
    if (row.operation != "rorg") return;
    const std::optional<std::int64_t> target = parse_value(row.operand);
    distances_[segment_].reset();
    if (target && row.address) distances_[segment_] = static_cast<std::uint32_t>(*target) - *row.address;
  }

  /// Absent if the listing does not tell, as when `rorg` takes an expression.
  std::optional<std::uint32_t> run_address(std::uint32_t stored) const {
    const auto distance = distances_.find(segment_);
    if (distance == distances_.end()) return stored;
    return distance->second ? std::optional(stored + *distance->second) : std::nullopt;
  }

 private:
  std::string segment_;
  std::unordered_map<std::string, std::optional<std::uint32_t>> distances_;
};

/// These show their value in the column for bytes.
bool defines_a_value(std::string_view operation) {
  return operation == "=" || operation == "equ" || operation == "set" || operation == "eqm" || operation == "setstr";
}

SymbolData read(const SourceFile& file) {
  SymbolData data;
  SourceNames sources(data);
  Numbering numbering;
  Relocation relocation;
  std::uint32_t source = 0;
  std::unordered_map<std::uint32_t, std::uint32_t> line_reached;
  for (std::string_view rest = trim(file.text()); !rest.empty();) {
    std::string_view line = take_line(rest);
    if (take_prefix(line, file_heading)) {
      const std::size_t level = line.rfind(" LEVEL ");
      // With `-L`, every pass is listed, and only the last one holds.
      if (line.find(" LEVEL 1 PASS ") != std::string_view::npos) data.lines.clear();
      numbering.step();
      line_reached[source] = numbering.line();
      source = sources.id_of(trim(line.substr(0, level)));
      numbering.resume_at(level == std::string_view::npos ? line_reached[source] : 0);
      continue;
    }
    const std::optional<Row> row = parse_row(line);
    if (!row || (row->number == 0 && row->operation == "include")) continue;
    numbering.follow(*row);
    if (numbering.is_in_definition()) continue;
    relocation.follow(*row);
    const std::optional<std::uint32_t> address = row->address ? relocation.run_address(*row->address) : std::nullopt;
    if (!address || row->size == 0 || defines_a_value(row->operation)) continue;
    data.lines.push_back({.address = *address, .size = row->size, .source = source, .line = numbering.line()});
  }
  return data;
}

bool recognises(std::string_view text) { return trim(text).starts_with(file_heading); }

}  // namespace

extern constinit const SymbolReader dasm_listing_symbols = {"a dasm listing",
                                                            "write it with `dasm -lFILE`, and without `list off`",
                                                            recognises,
                                                            read,
                                                            SymbolReader::Evidence::start,
                                                            true};

}  // namespace test65::program
