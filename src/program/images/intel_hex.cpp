// Lines of ":", count, address, type, bytes and checksum.

#include "base/format.h"
#include "program/text_image.h"

namespace test65::program {
namespace {

constexpr std::size_t framing = 5;

enum Type : std::uint8_t { data, end, segment_base, segment_entry, linear_base, linear_entry };

bool recognises(const ImageFile& file) { return TextImage(file).starts_with_record(':', 8); }

ProgramFile read(const ImageFile& file) {
  TextImage text(file);
  std::uint64_t base = 0;
  while (true) {
    const Bytes record = text.counted_bytes(text.next_record(':'), framing);
    text.check_sum((record.back() - sum_of(record)) & 0xFF, record.back());
    ByteReader in(file.path, record, "a record");
    const std::uint8_t size = in.byte();
    const std::uint32_t address = in.big_endian(2);
    const std::uint8_t type = in.byte();
    const auto number = [&](std::size_t width) -> std::uint64_t {
      if (size != width) throw text.error(format("a record of type {:02X} must hold {} bytes", type, width));
      return in.big_endian(width);
    };
    switch (type) {
      case data: text.add(base + address, in.take(size)); break;
      case end: text.set_entry(address); return text.finish();
      case segment_base: base = number(2) << 4; break;
      case linear_base: base = number(2) << 16; break;
      case linear_entry: text.set_entry(number(4)); break;
      case segment_entry: {
        const std::uint64_t segment_and_offset = number(4);
        text.set_entry((segment_and_offset >> 16 << 4) + (segment_and_offset & 0xFFFF));
        break;
      }
      default: throw text.error(format("there is no record type {:02X}", type));
    }
  }
}

}  // namespace

extern constinit const ImageReader intel_hex_image = {"intel-hex", recognises, read};

}  // namespace test65::program
