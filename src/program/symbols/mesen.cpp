// Mesen places a label by the kind of memory and an offset into it.
//
//   NesPrgRom:001B-0026:sum_table:comment
//   R:00FD:score

#include <algorithm>
#include <array>

#include "program/symbol_text.h"

namespace test65::program {
namespace {

enum class Memory : std::uint8_t { processor, cartridge_ram, rom };

constexpr std::array<std::pair<std::string_view, Memory>, 11> memories = {{
    {"R", Memory::processor},
    {"NesInternalRam", Memory::processor},
    {"G", Memory::processor},
    {"NesMemory", Memory::processor},
    {"Register", Memory::processor},
    {"S", Memory::cartridge_ram},
    {"NesSaveRam", Memory::cartridge_ram},
    {"W", Memory::cartridge_ram},
    {"NesWorkRam", Memory::cartridge_ram},
    {"P", Memory::rom},
    {"NesPrgRom", Memory::rom},
}};

constexpr std::uint32_t cartridge_ram_start = 0x6000;
constexpr std::uint32_t cartridge_ram_size = 0x2000;
constexpr std::uint32_t rom_start = 0x8000;
constexpr std::uint32_t bank_size = 0x4000;

struct Label {
  /// Absent for one that the processor cannot address, such as CHR.
  std::optional<Memory> memory;
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  std::string_view name;
};

std::optional<Label> parse_label(std::string_view line) {
  const std::string_view type = take_until(line, ':');
  const auto* known = std::ranges::find(memories, type, [](const auto& memory) { return memory.first; });
  if ((known == memories.end() && !type.starts_with("Nes")) || line.find(':') == std::string_view::npos) {
    return std::nullopt;
  }
  std::string_view range = take_until(line, ':');
  const std::optional<std::uint32_t> first = parse_unsigned(take_until(range, '-'), 16);
  const std::optional<std::uint32_t> last = range.empty() ? first : parse_unsigned(range, 16);
  if (!first || last < first) return std::nullopt;
  return Label{known == memories.end() ? std::nullopt : std::optional(known->second), *first,
               range.empty() ? 0 : *last - *first + 1, trim(take_until(line, ':'))};
}

SymbolData read(const SourceFile& file) {
  SymbolData data;
  std::uint32_t last_bank = 0;
  for (std::string_view rest = file.text(); !rest.empty();) {
    const std::string_view line = take_record(rest);
    if (line.empty()) continue;
    const std::optional<Label> label = parse_label(line);
    if (!label) throw unexpected_line(file, line, "MEMORY:OFFSET:NAME");
    if (label->memory == Memory::rom) last_bank = std::max(last_bank, label->offset / bank_size);
    if (!label->memory || label->name.empty()) continue;
    Symbol symbol{std::string(label->name), label->offset, label->size};
    if (label->memory == Memory::rom) symbol.rom_offset = label->offset;
    if (label->memory == Memory::cartridge_ram) {
      if (label->offset >= cartridge_ram_size) continue;
      symbol.value += cartridge_ram_start;
    }
    data.symbols.push_back(std::move(symbol));
  }
  // Without the cartridge, the best guess is the usual one: the last bank at the top, and the others below it.
  for (Symbol& symbol : data.symbols) {
    if (!symbol.rom_offset) continue;
    const bool is_at_top = *symbol.rom_offset / bank_size == last_bank;
    symbol.value = rom_start + (is_at_top ? bank_size : 0) + *symbol.rom_offset % bank_size;
    symbol.value_is_assumed = true;
  }
  return data;
}

bool recognises(std::string_view text) { return parse_label(first_record(text)).has_value(); }

}  // namespace

extern constinit const SymbolReader mesen_symbols = {"a Mesen label file",
                                                     "export it with labels, and not only comments", recognises, read};

}  // namespace test65::program
