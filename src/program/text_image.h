#pragma once

// What the formats that write bytes as lines of hex share.

#include "program/image_reader.h"

namespace test65::program {

/// Reads the lines of such a file, and gathers the bytes that they give.
class TextImage {
 public:
  explicit TextImage(const ImageFile& file);

  /// The next line that is not blank or a comment, trimmed. Empty at the end. Lines end with CR, LF or both.
  std::string_view next_line();
  bool at_end() const;

  /// Whether the first line is text that starts with `mark` and that many hex digits. A PRG's load address can look
  /// like a mark, but its code does not go on like a record.
  bool starts_with_record(char mark, std::size_t digits);

  /// The next line, after its `mark`. Throws FileError if there is no such line.
  std::string_view next_record(char mark);

  /// The bytes that pairs of hex digits stand for. The first counts all but `uncounted` of them.
  Bytes counted_bytes(std::string_view digits, std::size_t uncounted) const;

  void check_sum(unsigned computed, unsigned given) const;
  void check_count(std::size_t data_records, std::size_t given) const;
  void add(std::uint64_t address, std::span<const std::uint8_t> bytes);
  void set_entry(std::uint64_t address);
  ProgramFile finish() { return std::move(program_); }

  /// "FILE:LINE: problem", for the last line that was read.
  FileError error(std::string_view problem) const;

 private:
  const std::string& path_;
  std::string_view rest_;
  std::size_t line_number_ = 0;
  ProgramFile program_;
};

bool is_text(std::string_view text);
std::size_t count_leading_hex_digits(std::string_view text);
unsigned sum_of(std::span<const std::uint8_t> bytes);

}  // namespace test65::program
