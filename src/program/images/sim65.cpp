// "sim65", version, CPU, address of the C stack pointer, load address, entry; then the bytes.

#include <algorithm>

#include "base/format.h"
#include "program/image.h"

namespace test65::program {
namespace {

constexpr std::string_view magic = "sim65";
constexpr std::size_t header_size = 12;
constexpr unsigned known_version = 2;

enum Sim65Cpu : std::uint8_t { cpu_6502, cpu_65c02, cpu_6502_undocumented };

}  // namespace

bool is_sim65(std::span<const std::uint8_t> file) {
  return file.size() >= magic.size() && std::ranges::equal(file.first(magic.size()), magic);
}

Sim65Program read_sim65(const std::string& path, std::span<const std::uint8_t> file) {
  if (file.size() < header_size) throw FileError(format("`{}` ends inside its sim65 header", path));
  if (file[5] != known_version) {
    throw FileError(format("`{}` has sim65 header version {}; only {} is known", path, file[5], known_version));
  }
  if (file[6] > cpu_6502_undocumented) throw FileError(format("`{}` is for sim65's unknown CPU {}", path, file[6]));
  Sim65Program program{place_image(path, little_endian_word(file, 8), file.subspan(header_size)),
                       little_endian_word(file, 10), file[6] == cpu_65c02, file[7]};
  if (program.image.end() > Sim65Program::first_call) {
    throw FileError(format("`{}` overlaps sim65's calls at {}", path, hex_address(Sim65Program::first_call)));
  }
  return program;
}

}  // namespace test65::program
