#pragma once

// What an image file holds, whichever format it has.

#include <memory>
#include <vector>

#include "program/cartridge.h"
#include "program/image.h"

namespace test65::program {

/// The first address of the calls that sim65 provides. An image for it must end below.
constexpr std::uint16_t first_sim65_call = 0xFFF4;

/// It has no magic number, so only its name selects it.
constexpr std::string_view llvm_mos_sim_format = "llvm-mos-sim";

/// It has no magic number, but no other file is by chance a chain of blocks that sets the reset vector.
bool is_for_llvm_mos_sim(std::span<const std::uint8_t> file);

struct ProgramFile {
  /// They go into RAM in this order.
  std::vector<Image> blocks{};
  std::optional<std::uint16_t> entry{};
  std::shared_ptr<const Cartridge> cartridge{};
  /// Where in zero page the C stack pointer is. Only a sim65 image says.
  std::optional<std::uint8_t> sim65_stack_pointer{};
  bool is_65c02 = false;
  bool is_llvm_mos = false;
  /// Nothing else fitted, or it was named so.
  bool is_prg = false;

  /// What the blocks leave at an address and the next, if they cover both.
  std::optional<std::uint16_t> word_at(std::uint16_t address) const;
};

struct LoadOptions {
  PrgOptions prg{};
  /// Empty to go by the file's content.
  std::string format{};
  /// How the user would ask for a PRG, for the error about a file that only looks like something else.
  std::string_view prg_option = R"(format = "prg")";
};

/// Throws FileError.
ProgramFile read_program_file(const std::string& path, std::span<const std::uint8_t> file, const LoadOptions& options);

}  // namespace test65::program
