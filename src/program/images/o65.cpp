// A relocatable file. It is loaded where it was assembled to run, so its relocations change nothing.

#include "base/format.h"
#include "base/text.h"
#include "program/image_reader.h"

namespace test65::program {
namespace {

constexpr std::string_view magic("\x01\x00o65", 5);

namespace mode {
constexpr unsigned cpu = 0x00F0;
constexpr unsigned cpu_65c02 = 0x0010;
constexpr unsigned cpu_65sc02 = 0x0020;
constexpr unsigned chained = 0x0400;
constexpr unsigned wide_fields = 0x2000;
}  // namespace mode

struct Segment {
  std::uint32_t base = 0;
  std::uint32_t size = 0;
};

bool recognises(const ImageFile& file) { return file.starts_with(magic); }

void skip_options(ByteReader& in) {
  // An option's size counts its own byte.
  while (const std::uint8_t size = in.byte()) in.skip(size - 1U);
}

ProgramFile read(const ImageFile& file) {
  ByteReader in = file.reader_after(magic, "its o65 header");
  if (const std::uint8_t version = in.byte()) throw in.error(format("has o65 version {}; only 0 is known", version));
  const unsigned flags = in.word();
  if ((flags & mode::chained) != 0) throw in.error("is a chain of o65 files; link them into one with `ldo65`");
  const std::size_t width = (flags & mode::wide_fields) != 0 ? 4 : 2;
  const Segment text{in.little_endian(width), in.little_endian(width)};
  const Segment data{in.little_endian(width), in.little_endian(width)};
  // The base and size of BSS and zero page, and the size of the stack.
  in.skip(5 * width);
  skip_options(in);

  const unsigned cpu = flags & mode::cpu;
  ProgramFile program{.is_65c02 = cpu == mode::cpu_65c02 || cpu == mode::cpu_65sc02};
  in.now_in("an o65 segment");
  for (const Segment& segment : {text, data}) {
    if (segment.size != 0) program.blocks.push_back(place_image(file.path, segment.base, in.take(segment.size)));
  }
  in.now_in("its list of undefined names");
  if (in.little_endian(width) != 0)
    throw in.error(format("leaves `{}` undefined; link it with `ldo65`", printable(in.c_string())));
  return program;
}

}  // namespace

extern constinit const ImageReader o65_image = {"o65", recognises, read};

}  // namespace test65::program
