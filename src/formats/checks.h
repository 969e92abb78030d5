#pragma once

// The memory checks that a test or the command line can turn on by name. Each is a fault.

#include <bitset>

#include "base/diagnostic.h"
#include "model/machine_setup.h"
#include "program/symbols.h"

namespace test65::formats {

enum Check : std::uint8_t { check_uninitialized, check_rom_write, check_illegal_opcode, check_stack_wrap, check_mmio };
constexpr std::array<std::string_view, 5> check_names = {"uninitialized", "rom_write", "illegal_opcode", "stack_wrap",
                                                         "mmio"};
using Checks = std::bitset<check_names.size()>;

/// From names between commas. Throws a Diagnostic, with no place, for one that is not known.
Checks parse_checks(std::string_view list);

void add_checks(Checks checks, const program::Symbols& symbols, model::MachineSetup& machine, Diagnostics& diagnostics);

std::vector<model::AddressRange> io_ranges(model::System system);

model::AddressRange rom_without_registers(const program::Cartridge& cartridge);

}  // namespace test65::formats
