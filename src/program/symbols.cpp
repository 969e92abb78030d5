#include "program/symbols.h"

#include <algorithm>
#include <functional>

#include "base/format.h"
#include "base/text.h"

namespace test65::program {
namespace {

constexpr std::size_t max_listed_matches = 12;

/// Whether the reference's parts appear among the name's, in order.
bool includes_scopes(std::string_view name, std::string_view reference) {
  while (!reference.empty()) {
    const std::string_view wanted = take_until(reference, '.');
    do {
      if (name.empty()) return false;
    } while (take_until(name, '.') != wanted);
  }
  return true;
}

std::string value_text(std::int64_t value) { return value < 0 ? std::to_string(value) : hex_address(value); }

}  // namespace

bool have_one_value(std::span<const Symbol* const> symbols) {
  return std::ranges::all_of(symbols, [&](const Symbol* symbol) { return symbol->value == symbols[0]->value; });
}

Diagnostic ambiguous_name(std::string_view reference, std::span<const Symbol* const> matches, const Span& where,
                          std::string_view separator) {
  std::vector<std::string> listed;
  for (const Symbol* match : matches.first(std::min(matches.size(), max_listed_matches))) {
    listed.push_back(format("`{}` ({})", join(split_list(match->name, '.'), separator), value_text(match->value)));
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
  const std::string_view own_name = reference.substr(reference.rfind('.') + 1);
  std::vector<const Symbol*> matches;
  for (const auto& file : files_) {
    std::vector<const Symbol*> found = file->named(own_name);
    const auto is_exact = [&](const Symbol* symbol) { return symbol->name == reference; };
    if (std::ranges::any_of(found, is_exact)) {
      std::erase_if(found, std::not_fn(is_exact));
      matches = std::move(found);
      break;
    }
    std::erase_if(found, [&](const Symbol* symbol) {
      return !includes_scopes(symbol->name, reference) || std::ranges::count(matches, symbol->name, &Symbol::name) > 0;
    });
    matches.insert(matches.end(), found.begin(), found.end());
  }
  if (matches.empty()) return unknown(reference, where);
  if (!have_one_value(matches)) return ambiguous_name(reference, matches, where);
  return matches[0];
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
