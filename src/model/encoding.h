#pragma once

#include "model/expression.h"

namespace test65::model {

/// Absent if the character has no code.
constexpr std::optional<std::uint8_t> encode(char character, Encoding encoding) {
  const auto code = static_cast<std::uint8_t>(character);
  const bool is_lower = character >= 'a' && character <= 'z';
  const bool is_upper = character >= 'A' && character <= 'Z';
  if (encoding == Encoding::ascii) return code < 0x80 ? std::optional(code) : std::nullopt;
  if (code >= 0x20 && code <= 0x3F) return code;
  if (!is_lower && !is_upper && character != '@' && character != '[' && character != ']') return std::nullopt;
  if (encoding == Encoding::screen_code) return code & 0x1F;
  return is_lower ? code - 0x20 : is_upper ? code + 0x80 : code;
}

/// A dot for a code that is no character.
constexpr char decode(std::uint8_t code, Encoding encoding) {
  for (char character = ' '; character <= '~'; ++character) {
    if (encode(character, encoding) == code) return character;
  }
  return '.';
}

}  // namespace test65::model
