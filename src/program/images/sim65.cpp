// "sim65", version, CPU, address of the C stack pointer, load address, entry; then the bytes.

#include "base/format.h"
#include "program/image_reader.h"

namespace test65::program {
namespace {

constexpr std::string_view magic = "sim65";
constexpr unsigned known_version = 2;

enum Sim65Cpu : std::uint8_t { cpu_6502, cpu_65c02, cpu_6502_undocumented };

bool recognises(const ImageFile& file) { return file.starts_with(magic); }

ProgramFile read(const ImageFile& file) {
  ByteReader in = file.reader_after(magic, "its sim65 header");
  const std::uint8_t version = in.byte();
  if (version != known_version)
    throw in.error(format("has sim65 header version {}; only {} is known", version, known_version));
  const std::uint8_t cpu = in.byte();
  if (cpu > cpu_6502_undocumented) throw in.error(format("is for sim65's unknown CPU {}", cpu));
  ProgramFile program{.sim65_stack_pointer = in.byte(), .is_65c02 = cpu == cpu_65c02};
  const std::uint16_t address = in.word();
  program.entry = in.word();
  program.blocks.push_back(place_image(file.path, address, in.rest()));
  if (program.blocks.front().end() > first_sim65_call)
    throw in.error(format("overlaps sim65's calls at {}", hex_address(first_sim65_call)));
  return program;
}

}  // namespace

extern constinit const ImageReader sim65_image = {"sim65", recognises, read};

}  // namespace test65::program
