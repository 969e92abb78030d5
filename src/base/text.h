#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace test65 {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_name_start(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
constexpr bool is_name_part(char c) { return is_name_start(c) || is_digit(c); }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n' || c == '\f' || c == '\v'; }
constexpr bool is_utf8_continuation(char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

std::string to_lower(std::string_view text);
std::string_view trim(std::string_view text);

/// Removes and returns the text before the first `separator`, or all of it. The separator is dropped.
std::string_view take_until(std::string_view& text, char separator);

/// The trimmed, non-empty parts between separators.
std::vector<std::string> split_list(std::string_view text, char separator);

std::string join(std::span<const std::string> parts, std::string_view separator);

/// The value of a non-empty run of digits, unless it holds anything else or passes 2^63 - 1.
std::optional<std::int64_t> parse_digits(std::string_view digits, int base);

/// How many characters the UTF-8 text has.
std::size_t count_characters(std::string_view text);

/// The text with each control character (but tab and line feed) and each invalid UTF-8 byte replaced by U+FFFD.
std::string printable(std::string_view text);

/// With `?` for each ASCII control character. Other bytes stay, so that a path still names its file.
std::string on_one_line(std::string_view text);

/// Valid UTF-8 from which `unescape_bytes` gets any text back. A stray byte $XX becomes U+EFXX, which is for private
/// use.
std::string escape_bytes(std::string_view text);
std::string unescape_bytes(std::string_view text);

/// Whether the whole text matches a pattern in which `*` and `?` are special.
bool matches_glob(std::string_view pattern, std::string_view text);

/// Finds which of the names offered to it a mistyped one most likely meant.
class NearestName {
 public:
  explicit NearestName(std::string_view typed);

  /// True if `name` is the best so far.
  bool offer(std::string_view name);

  /// Empty if nothing was close.
  const std::string& best() const { return best_; }

 private:
  std::string typed_;
  std::string best_;
  std::size_t distance_to_beat_;
};

/// "did you mean `x`?", or nothing if no name is close.
std::string suggest(std::string_view typed, std::span<const std::string_view> names);

}  // namespace test65
