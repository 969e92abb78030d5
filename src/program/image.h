#pragma once

// A program's bytes, and where they go. The readers throw FileError with the cause.

#include <compare>
#include <optional>
#include <string>

#include "base/files.h"

namespace test65::program {

class SymbolFile;

/// The segment of a debug file that an image holds, or holds a part or mirror of.
struct Origin {
  const SymbolFile* file = nullptr;
  std::uint32_t segment = 0;
  /// Where the image's first byte was linked to run.
  std::uint16_t address = 0;

  auto operator<=>(const Origin&) const = default;
};

struct Image {
  /// For messages.
  std::string path;
  std::uint16_t address = 0;
  Bytes bytes{};
  std::optional<Origin> origin{};

  std::size_t end() const { return address + bytes.size(); }
  bool holds(std::uint16_t at) const { return at >= address && at < end(); }
};

/// Checks that there are bytes, and that they end by $FFFF.
Image place_image(const std::string& path, std::int64_t address, std::span<const std::uint8_t> bytes);

struct PrgOptions {
  /// Without it, the first two bytes are the address.
  std::optional<std::int64_t> address{};
  /// By default, those two bytes are dropped only when they give the address.
  std::optional<bool> strip_header{};
};

/// A Commodore PRG or, given an address, raw bytes.
Image read_prg(const std::string& path, std::span<const std::uint8_t> file, const PrgOptions& options);

constexpr std::uint16_t little_endian_word(std::span<const std::uint8_t> bytes, std::size_t at) {
  return static_cast<std::uint16_t>(bytes[at] | bytes[at + 1] << 8);
}

}  // namespace test65::program
