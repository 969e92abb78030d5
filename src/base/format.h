#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>

namespace test65 {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

struct Format {
  template <typename... Args>
  std::string operator()(fmt::format_string<const Args&...> pattern, const Args&... arguments) const {
    return format_arguments(pattern, fmt::make_format_args(arguments...));
  }
};

/// fmt::format, with fmt's implementation compiled once for the whole program. It is an object so that a std::string
/// argument cannot bring in std::format.
inline constexpr Format format;

/// "$C000".
std::string hex_address(std::int64_t address);

/// Two digits, for text that is written millions of times.
inline void append_hex(std::string& text, std::uint8_t byte) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  text += digits[byte >> 4];
  text += digits[byte & 0x0F];
}

/// "$0A (10)", with at least `digits` hex digits.
std::string hex_and_decimal(std::int64_t value, int digits = 2);

/// "1,234,567".
std::string with_commas(std::uint64_t number);

/// "1 cycle", "2,000 cycles".
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace test65
