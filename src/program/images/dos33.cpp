// An Apple DOS 3.3 binary file: address, length, bytes.

#include "base/format.h"
#include "program/image_reader.h"

namespace test65::program {
namespace {

constexpr std::size_t sector_size = 256;

ProgramFile read(const ImageFile& file) {
  ByteReader in = file.reader("its DOS 3.3 header");
  const std::uint16_t address = in.word();
  const std::uint16_t size = in.word();
  // A file that was copied off a disk has whole sectors, and can have spare ones.
  const bool is_padded = file.bytes.size() % sector_size == 0 && in.rest().size() > size;
  if (in.rest().size() != size && !is_padded)
    throw in.error(format("has {} after a DOS 3.3 header that gives {}", counted(in.rest().size(), "byte"), size));
  return {{place_image(file.path, address, in.take(size))}};
}

}  // namespace

extern constinit const ImageReader dos33_image = {"dos33", nullptr, read};

}  // namespace test65::program
