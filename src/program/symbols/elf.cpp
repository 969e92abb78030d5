// The symbol table and DWARF lines of the ELF file that llvm-mos writes beside its output.

#include "program/dwarf_lines.h"
#include "program/symbol_reader.h"

namespace test65::program {
namespace {

constexpr std::uint16_t undefined_section = 0;
constexpr std::uint16_t absolute_section = 0xFFF1;
constexpr unsigned function_type = 2;
constexpr unsigned section_type = 3;
constexpr unsigned file_type = 4;

/// The NES targets number their banks in bits 16 to 23, and put what the processor cannot see, such as tiles, above.
constexpr std::uint32_t last_banked_address = 0xFFFFFF;
/// Its addresses look like those of a fixed bank.
constexpr std::string_view first_bank_section = ".prg_rom_0";

bool recognises(std::string_view text) { return text.starts_with(ElfFile::magic); }

void place(Symbol& symbol, std::uint32_t value, std::uint16_t section, const ElfFile& elf) {
  if (section == absolute_section || value > last_banked_address) {
    symbol.value = static_cast<std::int32_t>(value);
    symbol.may_be_address = false;
    return;
  }
  symbol.value = value & 0xFFFF;
  if (value > 0xFFFF || elf.section_name(section) == first_bank_section) symbol.bank = value >> 16;
}

SymbolData read(const SourceFile& file) {
  const ElfFile elf(file.path(), {reinterpret_cast<const std::uint8_t*>(file.text().data()), file.text().size()});
  const ByteReader names = elf.section(".strtab");
  SymbolData data;
  for (ByteReader in = elf.section(".symtab"); !in.at_end();) {
    const std::string_view name = elf_string(names, in.little_endian(4));
    const std::uint32_t value = in.little_endian(4);
    const std::uint32_t size = in.little_endian(4);
    const unsigned type = in.byte() & 0x0FU;
    const std::uint16_t section = in.skip(1).word();
    // Names such as `$d` only guide a disassembler.
    if (name.empty() || name.starts_with('$')) continue;
    if (section == undefined_section || type == section_type || type == file_type) continue;
    data.symbols.push_back({.name = std::string(name), .size = size, .is_procedure = type == function_type});
    place(data.symbols.back(), value, section, elf);
  }
  read_dwarf_lines(elf, data);
  return data;
}

}  // namespace

extern constinit const SymbolReader elf_symbols = {
    "an llvm-mos ELF file", "use the `.elf` beside the output, built with `-g` and not stripped", recognises, read};

}  // namespace test65::program
