#pragma once

#include <span>
#include <string>

#include "base/files.h"

namespace test65::program {

/// Takes fields from the front of a part of a binary file. To ask for more than is left throws FileError.
class ByteReader {
 public:
  /// `part` ends the sentence "FILE ends inside ...". All three must outlive the reader.
  ByteReader(const std::string& path, std::span<const std::uint8_t> bytes, std::string_view part)
      : path_(&path), rest_(bytes), part_(part) {}

  void now_in(std::string_view part) { part_ = part; }
  bool at_end() const { return rest_.empty(); }
  std::span<const std::uint8_t> rest() const { return rest_; }

  std::span<const std::uint8_t> take(std::uint64_t size);
  ByteReader& skip(std::uint64_t size);
  /// Takes `size` bytes, as a reader of their own.
  ByteReader section(std::uint64_t size) { return {*path_, take(size), part_}; }

  std::uint8_t byte() { return take(1).front(); }
  std::uint16_t word() { return static_cast<std::uint16_t>(little_endian(2)); }
  /// Of at most four bytes.
  std::uint32_t little_endian(std::size_t size);
  std::uint32_t big_endian(std::size_t size);
  /// Up to a zero byte, which is dropped.
  std::string_view c_string();

  /// "`FILE` problem".
  FileError error(std::string_view problem) const;

 private:
  const std::string* path_;
  std::span<const std::uint8_t> rest_;
  std::string_view part_;
};

inline std::string_view as_text(std::span<const std::uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace test65::program
