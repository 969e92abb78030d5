//   [labels]
//   00:c01f sum_table@loop
//   [definitions]
//   0000000c _sizeof_sum_table
//   [source files v2]
//   0001:0001 d031ccae demo.s
//   [addr-to-line mapping v2]
//   0000001b 00:001b c01b 0001:0001:00000014

#include <utility>

#include "program/symbol_text.h"

namespace test65::program {
namespace {

class Reader {
 public:
  explicit Reader(const SourceFile& file) : file_(file) {}

  SymbolData run() {
    std::string_view section;
    std::string_view rest = file_.text();
    for (std::string_view line = take_record(rest); !line.empty(); line = take_record(rest)) {
      if (line.starts_with('[')) {
        section = line;
      } else if (section == "[labels]") {
        read_label(line);
      } else if (section == "[definitions]") {
        read_definition(line);
      } else if (section.starts_with("[source files")) {
        read_source(line);
      } else if (section.starts_with("[addr-to-line mapping")) {
        read_line(line);
      }
    }
    for (Symbol& symbol : data_.symbols) {
      if (const auto size = sizes_.find(symbol.name); size != sizes_.end()) symbol.size = size->second;
    }
    return std::move(data_);
  }

 private:
  void read_label(std::string_view line) {
    std::string_view place = take_word(line);
    const std::optional<std::uint32_t> bank = parse_unsigned(take_until(place, ':'), 16);
    const std::optional<std::uint32_t> address = parse_unsigned(place, 16);
    const std::string_view name = take_word(line);
    if (!bank || !address || name.empty()) throw unexpected_line(file_, line, "BANK:ADDRESS NAME");
    data_.symbols.push_back({.name = with_dotted_scopes(name, '@'), .value = *address, .bank = bank});
  }

  void read_definition(std::string_view line) {
    const std::optional<std::int64_t> value = parse_hex_value(take_word(line));
    std::string_view name = take_word(line);
    if (!value || name.empty()) throw unexpected_line(file_, line, "VALUE NAME");
    data_.symbols.push_back({std::string(name), *value, 0, false});
    if (take_prefix(name, "_sizeof_") && *value > 0) {
      sizes_[with_dotted_scopes(name, '@')] = static_cast<std::uint32_t>(*value);
    }
  }

  void read_source(std::string_view line) {
    const std::string_view id = take_word(line);
    take_word(line);
    sources_[id] = static_cast<std::uint32_t>(data_.sources.size());
    data_.sources.push_back({std::string(trim(line))});
  }

  /// Both versions end with the address and then FILE:LINE. They give no size.
  void read_line(std::string_view line) {
    std::string_view place;
    std::string_view origin;
    for (std::string_view rest = line; !rest.empty();) place = std::exchange(origin, take_word(rest));
    const std::size_t colon = origin.rfind(':');
    const auto source = sources_.find(origin.substr(0, colon));
    const std::optional<std::uint32_t> number = parse_unsigned(origin.substr(colon + 1), 16);
    const std::optional<std::uint32_t> address = parse_unsigned(place.substr(place.find(':') + 1), 16);
    if (source == sources_.end() || !number || !address) throw unexpected_line(file_, line, "ADDRESS FILE:LINE");
    data_.lines.push_back({.address = *address, .size = 1, .source = source->second, .line = *number});
  }

  const SourceFile& file_;
  SymbolData data_;
  std::unordered_map<std::string, std::uint32_t> sizes_;
  std::unordered_map<std::string_view, std::uint32_t> sources_;
};

SymbolData read(const SourceFile& file) { return Reader(file).run(); }

bool recognises(std::string_view text) {
  const std::string_view first = first_record(text);
  return first == "[information]" || first == "[labels]" || first == "[definitions]";
}

}  // namespace

extern constinit const SymbolReader wla_dx_symbols = {"a WLA-DX symbol file", "link with `wlalink -S`", recognises,
                                                      read};

}  // namespace test65::program
