// A load address, then the bytes.

#include "base/text.h"
#include "program/image_reader.h"

namespace test65::program {
namespace {

/// Where a first BASIC line such as `10 SYS 2061` goes, if that is inside the program.
std::optional<std::uint16_t> basic_entry(const Image& image) {
  constexpr std::size_t link_and_line_number = 4;
  constexpr char sys_token = '\x9E';
  // On every Commodore, BASIC text starts one byte into a page.
  if (image.address % 0x100 != 1 || image.bytes.size() <= link_and_line_number) return std::nullopt;
  std::string_view line = as_text(image.bytes).substr(link_and_line_number);
  if (!line.starts_with(sys_token)) return std::nullopt;
  line.remove_prefix(std::min(line.find_first_not_of(" (", 1), line.size()));
  const std::optional<std::int64_t> target = parse_digits(line.substr(0, line.find_first_not_of("0123456789")), 10);
  if (!target || *target > 0xFFFF || !image.holds(static_cast<std::uint16_t>(*target))) return std::nullopt;
  return static_cast<std::uint16_t>(*target);
}

ProgramFile read(const ImageFile& file) {
  ProgramFile program{{read_prg(file.path, file.bytes, file.prg)}};
  program.is_prg = true;
  if (!file.prg.address) program.entry = basic_entry(program.blocks.front());
  return program;
}

}  // namespace

extern constinit const ImageReader prg_image = {
    .name = "prg", .recognises = nullptr, .read = read, .takes_address = true};

}  // namespace test65::program
