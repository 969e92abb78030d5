#include "formats/reading.h"

namespace test65::formats {

const SourceFile& Reading::add_source(const Path& path) {
  return *plan.sources.emplace_back(std::make_unique<SourceFile>(path.string(), read_text(path)));
}

LinkedProgram& Reading::linked_program(const Path& debug_file) {
  const std::shared_ptr<const program::SymbolFile> file = files.symbols(debug_file);
  const auto [entry, is_new] = programs.try_emplace(file.get(), file, options.uses_mapper);
  if (is_new) plan.programs.push_back(file);
  return entry->second;
}

std::shared_ptr<const model::MachineSetup> Reading::machine_with_checks(model::MachineSetup machine,
                                                                        const program::Symbols& symbols, Checks more) {
  if (machine.cartridge) machine.rom_segments = program::rom_segments(symbols, *machine.cartridge);
  add_checks(options.checks | more, symbols, machine, diagnostics);
  if (options.lists_unhandled_io) machine.rules.listed_io = io_ranges(machine.system);
  return machines.share(std::move(machine));
}

void Reading::report(const FileError& error, const Span& where) {
  const bool is_unavailable = dynamic_cast<const UnavailableFile*>(&error) != nullptr;
  diagnostics.add({is_unavailable ? Trouble::unreadable_file : Trouble::input, where, error.what()});
}

}  // namespace test65::formats
