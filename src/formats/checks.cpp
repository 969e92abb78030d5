#include "formats/checks.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"

namespace test65::formats {
namespace {

using model::Violation;
using Ranges = std::vector<model::AddressRange>;

/// A push that wraps S writes here, and a pull that wraps it reads here.
constexpr model::AddressRange stack_bottom = {0x100, 0x101};

/// A read-only segment that was not loaded is a header, and one that a writable one overlaps is meant to be
/// overwritten.
Ranges read_only_segments(const program::Symbols& symbols, const model::MachineSetup& machine) {
  Ranges read_only;
  Ranges loaded = model::ranges_of(machine.loads);
  std::ranges::copy(model::ranges_of(machine.roms), std::back_inserter(loaded));
  if (machine.cartridge) loaded.push_back(rom_without_registers(*machine.cartridge));
  Ranges others = model::everything_but(loaded);
  for (const auto& file : symbols.files()) {
    for (const program::Segment& segment : file->data().segments) {
      (segment.read_only ? read_only : others).push_back({segment.start, segment.start + segment.size});
    }
  }
  return model::without(model::everything_but(model::everything_but(read_only)), others);
}

}  // namespace

model::AddressRange rom_without_registers(const program::Cartridge& cartridge) {
  model::AddressRange rom = {nes::rom_start, nes::rom_start};
  while (rom.end <= 0xFFFF && !cartridge.mapper.has_register_at(static_cast<std::uint16_t>(rom.end)))
    rom.end += nes::page_size;
  return rom;
}

Checks parse_checks(std::string_view list) {
  Checks checks;
  for (const std::string& name : split_list(list, ',')) {
    const auto* found = std::ranges::find(check_names, name);
    if (found == check_names.end()) {
      const std::string near = suggest(name, check_names);
      throw Diagnostic{
          .message = format("there is no check named `{}`", name),
          .help = near.empty()
                      ? "the checks are " + join(std::vector<std::string>(check_names.begin(), check_names.end()), ", ")
                      : near};
    }
    checks.set(static_cast<std::size_t>(found - check_names.begin()));
  }
  return checks;
}

Ranges io_ranges(model::System system) {
  if (system == model::System::c64) return {model::c64_io};
  return model::has_2a03(system) ? Ranges{model::nes_ports} : Ranges();
}

void add_checks(Checks checks, const program::Symbols& symbols, model::MachineSetup& machine,
                Diagnostics& diagnostics) {
  const auto add = [&](Check check, Violation kind, Ranges ranges, std::string_view what_it_needs = "") {
    if (ranges.empty() && !what_it_needs.empty()) {
      diagnostics.add(
          {.trouble = Trouble::warning,
           .message = format("the check `{}` has nothing to check without {}", check_names[check], what_it_needs)});
    }
    machine.rules.checked[static_cast<std::size_t>(kind)] = std::move(ranges);
    machine.rules.is_fault[static_cast<std::size_t>(kind)] = true;
  };
  if (checks[check_uninitialized]) {
    const Ranges ram = machine.system == model::System::nes ? Ranges{model::nes_ram, model::nes_cartridge_ram}
                                                            : model::everything_but({});
    add(check_uninitialized, Violation::uninitialized, model::without(ram, model::ranges_of(machine.loads)));
  }
  if (checks[check_rom_write]) {
    add(check_rom_write, Violation::read_only, read_only_segments(symbols, machine),
        "a debug file that has read-only segments");
  }
  if (checks[check_stack_wrap]) add(check_stack_wrap, Violation::stack_wrap, {stack_bottom});
  if (checks[check_mmio])
    add(check_mmio, Violation::unnamed_io, io_ranges(machine.system), "a system that has I/O, such as `c64`");
  if (checks[check_illegal_opcode]) machine.rules.forbids_undocumented = true;
}

}  // namespace test65::formats
