#pragma once

#include "program/elf_file.h"
#include "program/symbol_file.h"

namespace test65::program {

/// Adds the sources and lines in the file's .debug_line, of DWARF 2 to 5. Throws FileError.
void read_dwarf_lines(const ElfFile& elf, SymbolData& data);

}  // namespace test65::program
