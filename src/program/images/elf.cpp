// The ELF file that llvm-mos writes beside its output.

#include "base/format.h"
#include "program/elf_file.h"
#include "program/image_reader.h"

namespace test65::program {
namespace {

bool recognises(const ImageFile& file) { return file.starts_with(ElfFile::magic); }

ProgramFile read(const ImageFile& file) {
  const ElfFile elf(file.path, file.bytes);
  const std::vector<ElfFile::Segment> segments = elf.segments();
  ProgramFile program{.is_65c02 = elf.is_for_65c02(), .is_llvm_mos = true};
  const auto place = [&](std::uint32_t address, const ElfFile::Segment& segment) {
    if (address > 0xFFFF) {
      throw FileError(
          format("`{}` has a banked segment, at ${:X}: load the `.nes` file or other image that was "
                 "linked with it, and use the ELF file for `symbols`",
                 file.path, address));
    }
    program.blocks.push_back(place_image(file.path, address, segment.bytes));
  };
  // A test skips the start-up code that makes these copies. They go first, so that they hide nothing that is loaded.
  for (const ElfFile::Segment& segment : segments) {
    if (segment.run_address != segment.load_address) place(segment.run_address, segment);
  }
  for (const ElfFile::Segment& segment : segments) place(segment.load_address, segment);
  if (elf.entry() != 0 && elf.entry() <= 0xFFFF) program.entry = static_cast<std::uint16_t>(elf.entry());
  return program;
}

}  // namespace

extern constinit const ImageReader elf_image = {"elf", recognises, read};

}  // namespace test65::program
