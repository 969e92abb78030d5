// What llvm-mos links for its simulator: blocks of address, length and bytes, of which one holds the vectors.

#include "base/format.h"
#include "program/image_reader.h"

namespace test65::program {
namespace {

constexpr std::uint16_t reset_vector = 0xFFFC;

ProgramFile read(const ImageFile& file) {
  ProgramFile program = read_addressed_blocks(file);
  program.entry = program.word_at(reset_vector);
  if (!program.entry) throw FileError(format("`{}` has no block that holds the reset vector", file.path));
  program.is_llvm_mos = true;
  return program;
}

}  // namespace

bool is_for_llvm_mos_sim(std::span<const std::uint8_t> file) {
  constexpr std::size_t header_size = 4;
  bool sets_vector = false;
  while (file.size() >= header_size) {
    const std::size_t address = file[0] | std::size_t{file[1]} << 8;
    const std::size_t size = file[2] | std::size_t{file[3]} << 8;
    if (header_size + size > file.size() || address + size > 0x10000) return false;
    sets_vector = sets_vector || (address <= reset_vector && address + size >= reset_vector + 2U);
    file = file.subspan(header_size + size);
  }
  return file.empty() && sets_vector;
}

extern constinit const ImageReader llvm_mos_sim_image = {llvm_mos_sim_format, nullptr, read};

}  // namespace test65::program
