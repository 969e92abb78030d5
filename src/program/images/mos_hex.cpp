// The KIM-1's paper tape: lines of ";", count, address, bytes and a 16-bit sum. The last has no bytes.

#include "program/text_image.h"

namespace test65::program {
namespace {

constexpr std::size_t framing = 5;

bool recognises(const ImageFile& file) { return TextImage(file).starts_with_record(';', 2 * framing); }

ProgramFile read(const ImageFile& file) {
  TextImage text(file);
  for (std::size_t data_records = 0;; ++data_records) {
    const Bytes record = text.counted_bytes(text.next_record(';'), framing);
    ByteReader in(file.path, record, "a record");
    const std::uint8_t size = in.byte();
    const std::uint32_t address = in.big_endian(2);
    if (size == 0) {
      // In place of an address it counts the records. Tools differ on its checksum.
      if (address != 0) text.check_count(data_records, address);
      return text.finish();
    }
    text.add(address, in.take(size));
    text.check_sum(sum_of(std::span(record).first(record.size() - 2)) & 0xFFFF, in.big_endian(2));
  }
}

}  // namespace

extern constinit const ImageReader mos_hex_image = {"mos-hex", recognises, read};

}  // namespace test65::program
