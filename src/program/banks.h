#pragma once

// Which part of a cartridge a symbol or segment is in.

#include "program/cartridge.h"
#include "program/image.h"
#include "program/symbols.h"

namespace test65::program {

/// A segment of a debug file, in a cartridge's ROM.
struct RomSegment {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  Origin origin{};

  auto operator<=>(const RomSegment&) const = default;
};

std::vector<RomSegment> rom_segments(const Symbols& symbols, const Cartridge& cartridge);

/// Its value, unless its file gives only an offset into the ROM.
std::int64_t value_in(const Cartridge& cartridge, const Symbol& symbol);

/// The bank that must be at `address`, which is at or near the symbol. It is `any_bank` outside ROM, and where the
/// symbol's file does not say. Throws FileError if the mapper could never put that bank there.
Bank bank_of(std::uint16_t address, const Symbol& symbol, const Symbols& symbols, const Cartridge& cartridge);

}  // namespace test65::program
