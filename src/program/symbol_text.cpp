#include "program/symbol_text.h"

#include <algorithm>
#include <charconv>

#include "base/format.h"

namespace test65::program {
namespace {

template <typename Number>
std::optional<Number> parse_all(std::string_view digits, int base) {
  Number value = 0;
  const char* last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, value, base);
  return error == std::errc() && end == last ? std::optional(value) : std::nullopt;
}

}  // namespace

std::string_view take_line(std::string_view& text) {
  std::string_view line = take_until(text, '\n');
  while (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::string_view take_word(std::string_view& text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  const std::string_view word(text.begin(), std::ranges::find_if(text, is_blank));
  text.remove_prefix(word.size());
  return word;
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view take_record(std::string_view& text) {
  while (!text.empty()) {
    const std::string_view line = trim(take_line(text));
    if (!line.empty() && !line.starts_with(';')) return line;
  }
  return text;
}

std::string_view first_record(std::string_view text) { return take_record(text); }

bool any_line(std::string_view text, bool (*test)(std::string_view line)) {
  while (!text.empty()) {
    if (test(take_record(text))) return true;
  }
  return false;
}

std::optional<std::int64_t> parse_hex_value(std::string_view digits) {
  const std::optional<std::uint64_t> bits = parse_all<std::uint64_t>(digits, 16);
  if (!bits) return std::nullopt;
  return *bits <= UINT32_MAX ? static_cast<std::int32_t>(*bits) : static_cast<std::int64_t>(*bits);
}

std::optional<std::int64_t> parse_value(std::string_view text) {
  if (take_prefix(text, "$")) return parse_hex_value(text);
  return take_prefix(text, "-$") && !text.starts_with('-') ? parse_all<std::int64_t>("-" + std::string(text), 16)
                                                           : parse_all<std::int64_t>(text, 10);
}

std::optional<std::uint32_t> parse_unsigned(std::string_view digits, int base) {
  return parse_all<std::uint32_t>(digits, base);
}

std::string with_dotted_scopes(std::string_view name, char separator) {
  std::string dotted(name);
  // At the start of a name it separates nothing, and marks a local label.
  if (!dotted.empty()) std::replace(dotted.begin() + 1, dotted.end(), separator, '.');
  return dotted;
}

FileError unexpected_line(const SourceFile& file, std::string_view line, std::string_view shape) {
  return malformed(file, line, format("expected `{}`; the file is damaged or cut short", shape));
}

std::uint32_t SourceNames::id_of(std::string_view name) {
  const auto [entry, is_new] = ids_.try_emplace(name, static_cast<std::uint32_t>(data_.sources.size()));
  if (is_new) data_.sources.push_back({std::string(name)});
  return entry->second;
}

}  // namespace test65::program
