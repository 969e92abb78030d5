// Only the bytes.

#include "base/format.h"
#include "program/image_reader.h"

namespace test65::program {
namespace {

ProgramFile read(const ImageFile& file) {
  if (!file.prg.address) throw FileError(format("`{}` is raw bytes, so it needs an address to load at", file.path));
  return {{read_prg(file.path, file.bytes, file.prg)}};
}

}  // namespace

extern constinit const ImageReader raw_image = {
    .name = "raw", .recognises = nullptr, .read = read, .takes_address = true};

}  // namespace test65::program
