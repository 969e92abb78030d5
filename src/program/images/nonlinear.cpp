// What 64tass writes with --nonlinear: blocks of length, address and bytes, then a length of zero.

#include "program/image_reader.h"

namespace test65::program {
namespace {

ProgramFile read(const ImageFile& file) {
  ProgramFile program;
  ByteReader in = file.reader("its list of blocks");
  while (const std::uint16_t size = in.word()) {
    const std::uint16_t address = in.word();
    program.blocks.push_back(place_image(file.path, address, in.take(size)));
  }
  if (!in.at_end()) throw in.error("goes on after the zero length that ends its blocks");
  return program;
}

}  // namespace

extern constinit const ImageReader nonlinear_image = {"nonlinear", nullptr, read};

}  // namespace test65::program
