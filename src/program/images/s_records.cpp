// Motorola's lines of "S", type, count, address, bytes and checksum.

#include <array>

#include "base/text.h"
#include "program/text_image.h"

namespace test65::program {
namespace {

enum class Kind { header, data, count, end, unknown };

struct Type {
  Kind kind = Kind::unknown;
  std::size_t address_size = 0;
};

constexpr std::array<Type, 10> types = {{{Kind::header, 2},
                                         {Kind::data, 2},
                                         {Kind::data, 3},
                                         {Kind::data, 4},
                                         {},
                                         {Kind::count, 2},
                                         {Kind::count, 3},
                                         {Kind::end, 4},
                                         {Kind::end, 3},
                                         {Kind::end, 2}}};

bool recognises(const ImageFile& file) { return TextImage(file).starts_with_record('S', 7); }

ProgramFile read(const ImageFile& file) {
  TextImage text(file);
  std::size_t data_records = 0;
  while (true) {
    const std::string_view line = text.next_record('S');
    const Type type = !line.empty() && is_digit(line[0]) ? types[static_cast<std::size_t>(line[0] - '0')] : Type();
    if (type.kind == Kind::unknown) throw text.error("the record has no known type");
    const Bytes record = text.counted_bytes(line.substr(1), 1);
    if (record.front() <= type.address_size) throw text.error("the record is too short for its address");
    text.check_sum(~(sum_of(record) - record.back()) & 0xFF, record.back());
    ByteReader in(file.path, std::span(record).subspan(1, record.size() - 2), "a record");
    const std::uint32_t address = in.big_endian(type.address_size);
    if (type.kind == Kind::data) {
      text.add(address, in.rest());
      ++data_records;
    } else if (type.kind == Kind::count) {
      text.check_count(data_records, address);
      // srec_cat ends here when it knows no entry.
      if (text.at_end()) return text.finish();
    } else if (type.kind == Kind::end) {
      text.set_entry(address);
      return text.finish();
    }
  }
}

}  // namespace

extern constinit const ImageReader s_records_image = {"s-records", recognises, read};

}  // namespace test65::program
