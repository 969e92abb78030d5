// An Atari executable: $FFFF, then blocks of first address, last address and bytes.

#include "base/format.h"
#include "program/image_reader.h"

namespace test65::program {
namespace {

constexpr std::string_view magic = "\xFF\xFF";
constexpr std::uint16_t run_vector = 0x02E0;

bool recognises(const ImageFile& file) { return file.starts_with(magic); }

ProgramFile read(const ImageFile& file) {
  const bool is_mads_object =
      file.starts_with({"\xFF\xFF\0\0", 4}) && file.bytes.size() >= 8 && as_text(file.bytes).substr(6, 2) == "MR";
  if (is_mads_object)
    throw FileError(format("`{}` is a relocatable MADS object; link it with `.link` first", file.path));
  ProgramFile program;
  ByteReader in = file.reader_after(magic, "an XEX block");
  while (!in.at_end()) {
    // Files that were joined repeat the magic number.
    if (as_text(in.rest()).starts_with(magic)) in.skip(magic.size());
    const std::uint16_t first = in.word();
    const std::uint16_t last = in.word();
    if (last < first)
      throw in.error(format("has a block that runs backwards, from {} to {}", hex_address(first), hex_address(last)));
    program.blocks.push_back(place_image(file.path, first, in.take(last - first + 1U)));
  }
  program.entry = program.word_at(run_vector);
  return program;
}

}  // namespace

extern constinit const ImageReader xex_image = {"xex", recognises, read};

}  // namespace test65::program
