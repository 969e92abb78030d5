#include "program/symbols.h"

#include <algorithm>
#include <set>

#include "base/format.h"
#include "base/text.h"

namespace test65::program {
namespace {

constexpr std::size_t max_listed_matches = 12;

/// FCEUX has a file for each bank of this size.
constexpr std::uint32_t label_file_bank_size = 0x4000;

/// How far a reference may be from a name. Each allows what the ones before it do.
enum class Spelling : std::uint8_t { exact, c_underscore, any_case };

bool spells(std::string_view written, std::string_view part, Spelling spelling) {
  if (spelling != Spelling::exact && part.size() == written.size() + 1 && part[0] == '_') part.remove_prefix(1);
  if (spelling != Spelling::any_case) return written == part;
  return std::ranges::equal(written, part, [](char one, char other) { return to_lower(one) == to_lower(other); });
}

/// Whether the reference's parts appear among the name's, in order.
bool includes_scopes(std::string_view name, std::string_view reference, Spelling spelling) {
  while (!reference.empty()) {
    const std::string_view wanted = take_until(reference, '.');
    do {
      if (name.empty()) return false;
    } while (!spells(wanted, take_until(name, '.'), spelling));
  }
  return true;
}

/// The symbols of one file that the reference could mean, with or without scopes left out.
std::vector<const Symbol*> candidates(const SymbolFile& file, std::string_view reference, Spelling spelling) {
  if (spelling == Spelling::any_case && !file.data().ignores_case) return {};
  const auto named = [&](std::string_view name) {
    return spelling == Spelling::any_case ? file.named_in_any_case(name) : file.named(name);
  };
  const std::string_view own_name = reference.substr(reference.rfind('.') + 1);
  std::vector<const Symbol*> found = named(own_name);
  if (spelling != Spelling::exact) std::ranges::copy(named("_" + std::string(own_name)), std::back_inserter(found));
  std::erase_if(found, [&](const Symbol* symbol) { return !includes_scopes(symbol->name, reference, spelling); });
  return found;
}

/// Then the two files describe parts of one cartridge, and neither replaces the other.
bool are_in_different_label_banks(const Symbol& one, const Symbol& other) {
  return one.rom_offset && other.rom_offset && !one.value_is_assumed && !other.value_is_assumed &&
         *one.rom_offset / label_file_bank_size != *other.rom_offset / label_file_bank_size;
}

/// Equal for symbols of one bank that have one address. Absent if the file does not say.
std::optional<std::string> bank_of(const SymbolFile& file, const Symbol& symbol) {
  if (symbol.segment) {
    const Segment& segment = file.data().segments[*symbol.segment];
    if (segment.image.empty()) return std::nullopt;
    return format("{} {}", segment.image, std::int64_t{segment.image_offset} - segment.start);
  }
  if (symbol.rom_offset) return format("offset {}", *symbol.rom_offset);
  return symbol.bank ? std::optional(std::to_string(*symbol.bank)) : std::nullopt;
}

struct Matches {
  std::vector<const Symbol*> symbols;
  std::set<std::string> banks;
};

Matches find_matches(std::span<const std::shared_ptr<const SymbolFile>> files, std::string_view reference,
                     Spelling spelling) {
  const auto is_full = [&, scopes = std::ranges::count(reference, '.')](const Symbol* symbol) {
    return std::ranges::count(symbol->name, '.') == scopes;
  };
  Matches matches;
  bool has_full_name = false;
  std::unordered_map<std::string_view, const Symbol*> in_later_files;
  for (const auto& file : files) {
    std::vector<const Symbol*> found = candidates(*file, reference, spelling);
    if (!has_full_name && std::ranges::any_of(found, is_full)) {
      has_full_name = true;
      matches = {};
    }
    std::erase_if(found, [&](const Symbol* symbol) {
      const auto later = in_later_files.find(symbol->name);
      return (has_full_name && !is_full(symbol)) ||
             (later != in_later_files.end() && !are_in_different_label_banks(*symbol, *later->second));
    });
    for (const Symbol* symbol : found) {
      if (&file != &files.back()) in_later_files.emplace(symbol->name, symbol);
      matches.symbols.push_back(symbol);
      if (std::optional<std::string> bank = bank_of(*file, *symbol)) matches.banks.insert(std::move(*bank));
    }
  }
  return matches;
}

std::string place_text(const Symbol& symbol) {
  if (symbol.rom_offset)
    return format("{}, at {} in the ROM", value_text(symbol.value), hex_address(*symbol.rom_offset));
  return symbol.bank > 0U ? format("{} in bank {}", value_text(symbol.value), *symbol.bank) : value_text(symbol.value);
}

}  // namespace

std::string value_text(std::int64_t value) { return value < 0 ? std::to_string(value) : hex_address(value); }

bool have_one_value(std::span<const Symbol* const> symbols) {
  return std::ranges::all_of(symbols, [&](const Symbol* symbol) { return symbol->value == symbols[0]->value; });
}

Diagnostic ambiguous_name(std::string_view reference, std::span<const Symbol* const> matches, const Span& where,
                          std::string_view separator) {
  std::vector<std::string> listed;
  for (const Symbol* match : matches.first(std::min(matches.size(), max_listed_matches))) {
    listed.push_back(format("`{}` ({})", join(split_list(match->name, '.'), separator), place_text(*match)));
  }
  if (matches.size() > listed.size()) listed.push_back(format("{} more", matches.size() - listed.size()));
  const bool scopes_differ =
      std::ranges::any_of(matches, [&](const Symbol* match) { return match->name != matches[0]->name; });
  return {.span = where,
          .message = format("the name `{}` is ambiguous", reference),
          .label = "could be " + join(listed, ", "),
          .help = scopes_differ ? "write the name with its scope" : "rename one in the source, or write the address"};
}

std::variant<const Symbol*, Diagnostic> Symbols::resolve(std::string_view reference, const Span& where) const {
  for (const Spelling spelling : {Spelling::exact, Spelling::c_underscore, Spelling::any_case}) {
    const auto [symbols, banks] = find_matches(files_, reference, spelling);
    if (symbols.empty()) continue;
    const bool has_one_value = have_one_value(symbols);
    if (has_one_value && banks.size() <= 1) return symbols[0];
    Diagnostic error = ambiguous_name(reference, symbols, where);
    if (has_one_value) error.message += format(" between {} banks", banks.size());
    return error;
  }
  return unknown(reference, where);
}

Diagnostic Symbols::unknown(std::string_view reference, const Span& where) const {
  Diagnostic error{.span = where, .message = format("no symbol named `{}`", reference)};
  if (files_.empty()) {
    error.label = "no symbol file is loaded here";
    error.help = "add `symbols(\"FILE\")` above the test";
    return error;
  }
  NearestName nearest(reference);
  std::size_t count = 0;
  std::vector<std::string> paths;
  for (const auto& file : files_) {
    count += file->data().symbols.size();
    paths.push_back(display_path(file->path()));
    for (const Symbol& symbol : file->data().symbols) {
      if (nearest.offer(symbol.name) || nearest.offer(symbol.own_name())) {
        error.help = format("did you mean `{}` ({})?", nearest.best(), value_text(symbol.value));
      }
    }
  }
  error.label = format("not among the {} in {}", counted(count, "symbol"), join(paths, ", "));
  return error;
}

const Symbol* Symbols::label_before(const Place& place) const {
  const Symbol* best = nullptr;
  for (const auto& file : files_) {
    const Symbol* label = file->label_before(place.address, place.segment);
    if (label != nullptr && (best == nullptr || label->value > best->value)) best = label;
  }
  return best;
}

std::string Symbols::name_at(std::uint16_t address) const {
  const Symbol* label = label_before({address});
  return label != nullptr && label->value == address ? label->name : "";
}

std::string Symbols::name_near(const Place& place, unsigned reach) const {
  const Symbol* label = label_before(place);
  if (label == nullptr) return "";
  const std::int64_t offset = place.address - label->value;
  if (offset > reach && offset >= label->size) return "";
  return offset == 0 ? label->name : format("{}+{}", label->name, offset);
}

std::optional<SourceLine> Symbols::line_at(const Place& place) const {
  for (const auto& file : files_) {
    if (std::optional<SourceLine> line = file->line_at(place.address, place.segment)) return line;
  }
  return std::nullopt;
}

}  // namespace test65::program
