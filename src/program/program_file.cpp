#include "program/program_file.h"

namespace test65::program {

bool has_known_magic(std::span<const std::uint8_t> file) { return Cartridge::has_magic(file) || is_sim65(file); }

ProgramFile read_program_file(const std::string& path, std::span<const std::uint8_t> file, const LoadOptions& options) {
  if (!options.prg.address && !options.prg.strip_header) {
    if (Cartridge::has_magic(file)) return {.cartridge = std::make_shared<Cartridge>(Cartridge::read(path, file))};
    if (is_sim65(file)) {
      const Sim65Program program = read_sim65(path, file);
      return {{program.image}, program.entry, nullptr, program.c_stack_pointer, program.is_65c02};
    }
  }
  return {{read_prg(path, file, options.prg)}};
}

}  // namespace test65::program
