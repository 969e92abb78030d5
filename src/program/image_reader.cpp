#include "program/image_reader.h"

#include "base/format.h"

namespace test65::program {

ByteReader ImageFile::reader_after(std::string_view magic, std::string_view header) const {
  if (!starts_with(magic)) throw FileError(format("`{}` lacks the magic number of {}", path, header));
  return reader(header).skip(magic.size());
}

ProgramFile read_addressed_blocks(const ImageFile& file) {
  ProgramFile program;
  for (ByteReader in = file.reader("a block"); !in.at_end();) {
    const std::uint16_t address = in.word();
    const std::uint16_t size = in.word();
    if (size != 0) program.blocks.push_back(place_image(file.path, address, in.take(size)));
  }
  return program;
}

}  // namespace test65::program
