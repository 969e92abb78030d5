#pragma once

#include <cstdint>
#include <string_view>

namespace test65 {

/// FNV-1a, which is the same on every machine. It notices accidents, not forgeries.
class Digest {
 public:
  Digest& add(std::uint64_t number) {
    for (int shift = 0; shift < 64; shift += 8) add_byte(static_cast<std::uint8_t>(number >> shift));
    return *this;
  }

  template <typename Range>
  Digest& add_bytes(const Range& bytes) {
    for (const auto byte : bytes) add_byte(static_cast<std::uint8_t>(byte));
    return add(bytes.size());
  }

  std::uint64_t value() const { return value_; }

 private:
  void add_byte(std::uint8_t byte) { value_ = (value_ ^ byte) * 0x100000001B3; }

  std::uint64_t value_ = 0xCBF29CE484222325;
};

}  // namespace test65
