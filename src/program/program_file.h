#pragma once

// What an image file holds, whichever format it has.

#include <memory>
#include <vector>

#include "program/cartridge.h"
#include "program/image.h"

namespace test65::program {

struct ProgramFile {
  /// They go into RAM in this order.
  std::vector<Image> blocks{};
  std::optional<std::uint16_t> entry{};
  std::shared_ptr<const Cartridge> cartridge{};
  /// Where in zero page the C stack pointer is. Only a sim65 image says.
  std::optional<std::uint8_t> sim65_stack_pointer{};
  bool is_65c02 = false;
  bool is_llvm_mos = false;
};

struct LoadOptions {
  PrgOptions prg{};
  /// Empty to go by the file's content.
  std::string format{};
};

/// Whether the file says itself what format it has.
bool has_known_magic(std::span<const std::uint8_t> file);

/// Throws FileError.
ProgramFile read_program_file(const std::string& path, std::span<const std::uint8_t> file, const LoadOptions& options);

}  // namespace test65::program
