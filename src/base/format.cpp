#define FMT_HEADER_ONLY
#include "base/format.h"

#include <fmt/format.h>

namespace test65 {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

std::string hex_address(std::int64_t address) { return format("${:04X}", address); }

std::string hex_and_decimal(std::int64_t value, int digits) {
  const auto bits = static_cast<std::uint64_t>(value);
  return format("{}${:0{}X} ({})", value < 0 ? "-" : "", value < 0 ? 0 - bits : bits, digits, value);
}

std::string with_commas(std::uint64_t number) {
  std::string text = std::to_string(number);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

}  // namespace test65
