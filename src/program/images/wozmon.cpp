// What one types into the Apple 1's monitor: "C000: A9 01", ": 60" to go on, and "C000R" to run.

#include "base/text.h"
#include "program/text_image.h"

namespace test65::program {
namespace {

constexpr std::size_t address_digits = 4;

/// A program is unlikely to start with so many characters that fit.
constexpr std::size_t telling_length = 10;

/// With no checksum to go by, the first line must be telling, or the whole file text.
bool recognises(const ImageFile& file) {
  TextImage text(file);
  const std::string_view line = text.next_line();
  const std::size_t digits = count_leading_hex_digits(line);
  if (digits == 0 || digits > address_digits) return false;
  const std::string_view store = digits == line.size() ? text.next_line() : trim(line.substr(digits));
  if (!store.starts_with(':')) return false;
  if (std::min(line.find_first_not_of("0123456789ABCDEFabcdef: "), line.size()) >= telling_length) return true;
  return count_leading_hex_digits(trim(store.substr(1))) == 2 && is_text(as_text(file.bytes));
}

/// Removes a number, and the blanks after it, from the front of the line.
std::optional<std::uint16_t> take_number(std::string_view& line, std::size_t max_digits) {
  const std::size_t digits = count_leading_hex_digits(line);
  if (digits == 0 || digits > max_digits) return std::nullopt;
  const auto value = static_cast<std::uint16_t>(*parse_digits(line.substr(0, digits), 16));
  line = trim(line.substr(digits));
  return value;
}

ProgramFile read(const ImageFile& file) {
  TextImage text(file);
  std::optional<std::uint16_t> opened;
  std::uint64_t next = 0;
  for (std::string_view line = text.next_line(); !line.empty(); line = text.next_line()) {
    if (const std::optional<std::uint16_t> address = take_number(line, address_digits)) {
      opened = address;
      next = *address;
    }
    if (!opened) throw text.error("the first line must start with an address");
    if (line == "R" || line == "r") {
      // What follows is typed to the program.
      text.set_entry(*opened);
      break;
    }
    if (line.starts_with(':')) {
      line = trim(line.substr(1));
      while (const std::optional<std::uint16_t> value = take_number(line, 2)) {
        const auto byte = static_cast<std::uint8_t>(*value);
        text.add(next++, {&byte, 1});
      }
      if (!line.empty()) throw text.error("only bytes in hex may follow the `:`");
    } else if (!line.empty()) {
      throw text.error("expected `ADDRESS: BYTES` or `ADDRESS R`");
    }
  }
  return text.finish();
}

}  // namespace

extern constinit const ImageReader wozmon_image = {"wozmon", recognises, read};

}  // namespace test65::program
