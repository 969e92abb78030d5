// An iNES or NES 2.0 cartridge.

#include "base/format.h"
#include "program/image_reader.h"

namespace test65::program {
namespace {

bool recognises(const ImageFile& file) { return Cartridge::has_magic(file.bytes); }

ProgramFile read(const ImageFile& file) {
  if (!recognises(file)) throw FileError(format("`{}` lacks the magic number of an NES header", file.path));
  return {.cartridge = std::make_shared<Cartridge>(Cartridge::read(file.path, file.bytes))};
}

}  // namespace

extern constinit const ImageReader ines_image = {"ines", recognises, read};

}  // namespace test65::program
