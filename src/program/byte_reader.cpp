#include "program/byte_reader.h"

#include "base/format.h"

namespace test65::program {

std::span<const std::uint8_t> ByteReader::take(std::uint64_t size) {
  if (size > rest_.size()) throw error(format("ends inside {}", part_));
  const std::span<const std::uint8_t> taken = rest_.first(size);
  rest_ = rest_.subspan(size);
  return taken;
}

ByteReader& ByteReader::skip(std::uint64_t size) {
  take(size);
  return *this;
}

std::uint32_t ByteReader::little_endian(std::size_t size) {
  const std::span<const std::uint8_t> bytes = take(size);
  std::uint32_t value = 0;
  while (size > 0) value = value << 8 | bytes[--size];
  return value;
}

std::uint32_t ByteReader::big_endian(std::size_t size) {
  std::uint32_t value = 0;
  for (const std::uint8_t next : take(size)) value = value << 8 | next;
  return value;
}

std::string_view ByteReader::c_string() {
  const std::string_view text = as_text(take(as_text(rest_).find('\0')));
  skip(1);
  return text;
}

FileError ByteReader::error(std::string_view problem) const { return FileError(format("`{}` {}", *path_, problem)); }

}  // namespace test65::program
