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

extern constinit const ImageReader llvm_mos_sim_image = {llvm_mos_sim_format, nullptr, read};

}  // namespace test65::program
