// A big-endian table of entries: one is the program, and one its ProDOS file type and load address.

#include "program/image_reader.h"

namespace test65::program {
namespace {

constexpr std::string_view magic("\x00\x05\x16\x00", 4);
constexpr std::size_t version_and_filler = 20;
constexpr std::uint32_t data_entry = 1;
constexpr std::uint32_t prodos_entry = 11;
constexpr std::uint32_t system_file_type = 0xFF;
constexpr std::uint32_t system_file_address = 0x2000;

bool recognises(const ImageFile& file) { return file.starts_with(magic); }

std::uint32_t load_address(ByteReader prodos) {
  const std::uint32_t file_type = prodos.skip(2).big_endian(2);
  const std::uint32_t address = prodos.big_endian(4);
  return file_type == system_file_type && address == 0 ? system_file_address : address;
}

ProgramFile read(const ImageFile& file) {
  ByteReader in = file.reader_after(magic, "its AppleSingle header");
  std::span<const std::uint8_t> data;
  std::optional<std::uint32_t> address;
  for (std::uint32_t count = in.skip(version_and_filler).big_endian(2); count > 0; --count) {
    const std::uint32_t id = in.big_endian(4);
    const std::uint32_t offset = in.big_endian(4);
    const ByteReader entry = file.reader("an AppleSingle entry").skip(offset).section(in.big_endian(4));
    if (id == data_entry) data = entry.rest();
    if (id == prodos_entry) address = load_address(entry);
  }
  if (!address) throw in.error("has no ProDOS entry to give its load address");
  return {{place_image(file.path, *address, data)}};
}

}  // namespace

extern constinit const ImageReader applesingle_image = {"applesingle", recognises, read};

}  // namespace test65::program
