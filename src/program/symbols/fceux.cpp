// FCEUX has one file for RAM, game.nes.ram.nl, and one for each 16 KiB of ROM, game.nes.BANK.nl.
//
//   $00FD/02#score#comment
//   $C01F#.loop (sum_table)#

#include "program/symbol_text.h"

namespace test65::program {
namespace {

constexpr std::uint32_t rom_start = 0x8000;
constexpr std::uint32_t bank_size = 0x4000;
constexpr std::uint32_t max_bank = 0xFFF;

struct Label {
  std::uint32_t address = 0;
  std::uint32_t size = 0;
  std::string_view name;
};

std::optional<Label> parse_label(std::string_view line) {
  if (!take_prefix(line, "$") || line.find('#') == std::string_view::npos) return std::nullopt;
  std::string_view place = take_until(line, '#');
  const std::optional<std::uint32_t> address = parse_unsigned(trim(take_until(place, '/')), 16);
  const std::optional<std::uint32_t> size = place.empty() ? 0 : parse_unsigned(trim(place), 16);
  if (!address || !size) return std::nullopt;
  return Label{*address, *size, trim(take_until(line, '#'))};
}

/// NESASM writes a local label with the global one that it follows.
std::string full_name(std::string_view name) {
  if (!name.starts_with('.') || !name.ends_with(')')) return std::string(name);
  const std::string_view local = trim(take_until(name, '('));
  return std::string(take_until(name, ')')).append(local);
}

std::optional<std::uint32_t> bank_in_name(const Path& path) {
  const std::string extension = path.stem().extension().string();
  const std::optional<std::uint32_t> bank = extension.empty() ? std::nullopt : parse_unsigned(extension.substr(1), 16);
  return bank <= max_bank ? bank : std::nullopt;
}

SymbolData read(const SourceFile& file) {
  SymbolData data;
  const std::optional<std::uint32_t> bank = bank_in_name(file.path());
  for (std::string_view rest = file.text(); !rest.empty();) {
    const std::string_view line = take_record(rest);
    // Other lines carry on a comment.
    if (!line.starts_with('$')) continue;
    const std::optional<Label> label = parse_label(line);
    if (!label) throw unexpected_line(file, line, "$ADDRESS#NAME#");
    if (label->name.empty()) continue;
    Symbol symbol{full_name(label->name), label->address, label->size};
    if (bank && label->address >= rom_start) symbol.rom_offset = *bank * bank_size + label->address % bank_size;
    data.symbols.push_back(std::move(symbol));
  }
  return data;
}

bool recognises(std::string_view text) { return parse_label(first_record(text)).has_value(); }

}  // namespace

extern constinit const SymbolReader fceux_symbols = {"an FCEUX label file", "choose the file of a bank that has labels",
                                                     recognises, read};

}  // namespace test65::program
