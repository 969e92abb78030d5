#include "program/text_image.h"

#include <algorithm>
#include <numeric>

#include "base/format.h"
#include "base/text.h"

namespace test65::program {
namespace {

/// A MOS record starts with a semicolon too, and then a count and an address.
bool is_comment(std::string_view line) {
  const bool is_marked = line.starts_with('#') || line.starts_with("//") ||
                         (line.starts_with(';') && count_leading_hex_digits(line.substr(1)) < 6);
  return is_marked && is_text(line);
}

}  // namespace

bool is_text(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) >= ' ' || is_blank(c); });
}

std::size_t count_leading_hex_digits(std::string_view text) {
  return std::min(text.find_first_not_of("0123456789ABCDEFabcdef"), text.size());
}

unsigned sum_of(std::span<const std::uint8_t> bytes) { return std::accumulate(bytes.begin(), bytes.end(), 0U); }

TextImage::TextImage(const ImageFile& file) : path_(file.path), rest_(as_text(file.bytes)) {
  if (rest_.starts_with(byte_order_mark)) rest_.remove_prefix(byte_order_mark.size());
}

std::string_view TextImage::next_line() {
  while (!rest_.empty()) {
    const std::size_t end = std::min(rest_.find_first_of("\r\n"), rest_.size());
    const std::string_view line = trim(rest_.substr(0, end));
    rest_.remove_prefix(end);
    if (!rest_.empty()) rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    ++line_number_;
    if (!line.empty() && !is_comment(line)) return line;
  }
  return {};
}

bool TextImage::at_end() const { return std::ranges::all_of(rest_, is_blank); }

bool TextImage::starts_with_record(char mark, std::size_t digits) {
  const std::string_view line = next_line();
  return line.starts_with(mark) && count_leading_hex_digits(line.substr(1)) >= digits && is_text(line);
}

std::string_view TextImage::next_record(char mark) {
  const std::string_view line = next_line();
  if (line.empty()) throw error("the file ends before its closing record");
  if (!line.starts_with(mark)) throw error(format("a record must start with `{}`", mark));
  return line.substr(1);
}

Bytes TextImage::counted_bytes(std::string_view digits, std::size_t uncounted) const {
  if (digits.empty() || digits.size() % 2 != 0 || count_leading_hex_digits(digits) != digits.size())
    throw error("a record must be pairs of hex digits");
  Bytes bytes;
  for (; !digits.empty(); digits.remove_prefix(2))
    bytes.push_back(static_cast<std::uint8_t>(*parse_digits(digits.substr(0, 2), 16)));
  if (bytes.size() != bytes.front() + uncounted) {
    throw error(format("the record has {}, but its count calls for {}", counted(bytes.size(), "byte"),
                       bytes.front() + uncounted));
  }
  return bytes;
}

void TextImage::check_sum(unsigned computed, unsigned given) const {
  if (computed != given) throw error(format("the checksum is ${:02X}, but should be ${:02X}", given, computed));
}

void TextImage::check_count(std::size_t data_records, std::size_t given) const {
  if (data_records != given)
    throw error(format("this line counts {}, but the file has {}", counted(given, "data record"), data_records));
}

void TextImage::add(std::uint64_t address, std::span<const std::uint8_t> bytes) {
  if (bytes.empty()) return;
  if (address + bytes.size() > 0x10000) throw error(format("the bytes at ${:04X} run past $FFFF", address));
  std::vector<Image>& blocks = program_.blocks;
  if (blocks.empty() || blocks.back().end() != address) blocks.push_back({path_, static_cast<std::uint16_t>(address)});
  blocks.back().bytes.insert(blocks.back().bytes.end(), bytes.begin(), bytes.end());
}

void TextImage::set_entry(std::uint64_t address) {
  if (address > 0xFFFF) throw error(format("the entry, ${:X}, is past $FFFF", address));
  // Tools write zero when they were given no entry.
  if (address != 0) program_.entry = static_cast<std::uint16_t>(address);
}

FileError TextImage::error(std::string_view problem) const {
  return FileError(format("{}:{}: {}", path_, std::max<std::size_t>(line_number_, 1), problem));
}

}  // namespace test65::program
