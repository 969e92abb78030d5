#include "base/text.h"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "base/format.h"

namespace test65 {
namespace {

/// Longer names get no suggestion, since the work grows with the square of the length.
constexpr std::size_t max_suggested_length = 200;

/// Edits between two texts, where swapping neighbours counts as one.
std::size_t edit_distance(std::string_view one, std::string_view other) {
  std::vector<std::size_t> before(other.size() + 1);
  std::vector<std::size_t> above(other.size() + 1);
  std::vector<std::size_t> row(other.size() + 1);
  std::iota(above.begin(), above.end(), std::size_t{0});
  for (std::size_t i = 1; i <= one.size(); ++i) {
    row[0] = i;
    for (std::size_t j = 1; j <= other.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (one[i - 1] == other[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && one[i - 1] == other[j - 2] && one[i - 2] == other[j - 1];
      if (swapped) row[j] = std::min(row[j], before[j - 2] + 1);
    }
    before.swap(above);
    above.swap(row);
  }
  return above.back();
}

/// The length of the character that the text starts with, or 0 if XML and terminals cannot take it.
std::size_t printable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return (lead >= 0x20 && lead != 0x7F) || lead == '\t' || lead == '\n' ? 1 : 0;
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  char32_t code = lead & (0x7FU >> length);
  for (const char part : text.substr(1, length - 1)) {
    if (!is_utf8_continuation(part)) return 0;
    code = code << 6 | (static_cast<unsigned char>(part) & 0x3FU);
  }
  const char32_t least = length == 4 ? 0x10000 : length == 3 ? 0x800 : 0xA0;
  const bool reserved = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF;
  return code < least || reserved ? 0 : length;
}

/// U+EF80 to U+EFFF.
bool starts_with_escaped_byte(std::string_view text) {
  return text.size() >= 3 && (text.starts_with("\xEE\xBE") || text.starts_with("\xEE\xBF"));
}

}  // namespace

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = to_lower(c);
  return lower;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

std::vector<std::string> split_list(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const std::string_view part = trim(take_until(text, separator));
    if (!part.empty()) parts.emplace_back(part);
  }
  return parts;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::optional<std::int64_t> parse_digits(std::string_view digits, int base) {
  std::int64_t value = 0;
  const char* last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, value, base);
  if (error != std::errc() || end != last || digits.front() == '-') return std::nullopt;
  return value;
}

std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_utf8_continuation));
}

std::string printable(std::string_view text) {
  std::string result;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t length = printable_length(text.substr(at));
    if (length == 0) {
      result.append(text.substr(copied, at - copied)).append("\xEF\xBF\xBD");
      copied = at + 1;
    }
    at += std::max<std::size_t>(length, 1);
  }
  result.append(text.substr(copied));
  return result;
}

std::string on_one_line(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(
      line, [](char c) { return static_cast<unsigned char>(c) < ' '; }, '?');
  return line;
}

std::string escape_bytes(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text[0]);
    const std::size_t length = byte < 0x80 ? 1 : starts_with_escaped_byte(text) ? 0 : printable_length(text);
    result += text.substr(0, length);
    if (length == 0) result += {'\xEE', static_cast<char>(0xBC | byte >> 6), static_cast<char>(byte & 0xBF)};
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

std::string unescape_bytes(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const bool is_escaped = starts_with_escaped_byte(text);
    result += is_escaped ? static_cast<char>((text[1] & 0x03) << 6 | (text[2] & 0x3F)) : text[0];
    text.remove_prefix(is_escaped ? 3 : 1);
  }
  return result;
}

bool matches_glob(std::string_view pattern, std::string_view text) {
  std::size_t at = 0;
  std::size_t position = 0;
  std::size_t after_star = 0;
  std::size_t star_position = 0;
  const auto after_character = [&](std::size_t index) {
    do ++index;
    while (index < text.size() && is_utf8_continuation(text[index]));
    return index;
  };
  while (position < text.size()) {
    if (at < pattern.size() && pattern[at] == '*') {
      after_star = ++at;
      star_position = position;
    } else if (at < pattern.size() && (pattern[at] == '?' || pattern[at] == text[position])) {
      position = pattern[at++] == '?' ? after_character(position) : position + 1;
    } else if (after_star != 0) {
      at = after_star;
      position = star_position = after_character(star_position);
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', at) == std::string_view::npos;
}

NearestName::NearestName(std::string_view typed)
    : typed_(to_lower(typed)),
      distance_to_beat_(typed.size() > max_suggested_length ? 0 : std::min<std::size_t>((typed.size() + 4) / 3, 4)) {}

bool NearestName::offer(std::string_view name) {
  if (std::max(name.size(), typed_.size()) - std::min(name.size(), typed_.size()) >= distance_to_beat_) return false;
  const std::size_t distance = edit_distance(typed_, to_lower(name));
  if (distance >= distance_to_beat_) return false;
  distance_to_beat_ = distance;
  best_ = name;
  return true;
}

std::string suggest(std::string_view typed, std::span<const std::string_view> names) {
  NearestName nearest(typed);
  for (const std::string_view name : names) nearest.offer(name);
  return nearest.best().empty() ? "" : format("did you mean `{}`?", nearest.best());
}

}  // namespace test65
