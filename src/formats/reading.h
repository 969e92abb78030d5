#pragma once

// What every format's reader works with. A reader adds suites to the Plan and mistakes to the diagnostics; it never
// runs anything.

#include "formats/checks.h"
#include "formats/linked_program.h"
#include "model/selection.h"

namespace test65::formats {

enum class Format { suite, json, text };

struct ReadingOptions {
  model::Selection selection{};
  /// Only the tests' names are wanted, so no program is opened.
  bool names_only = false;
  /// Without it, each file's name and start decide.
  std::optional<Format> format{};

  /// For every test.
  Checks checks{};
  bool lists_unhandled_io = false;

  // For the formats that do not name their program.
  std::optional<Path> symbols{};
  std::optional<Path> image{};
  /// An NES image gets its mapper, in place of fixed banks.
  bool uses_mapper = false;

  // For JSON scenarios.
  std::optional<std::uint64_t> cycle_limit{};
  /// Take tests in the byte order of their ids, rather than as written.
  bool sorts_ids = false;
};

struct Reading {
  ReadingOptions options;
  model::Plan plan{};
  Diagnostics diagnostics{};
  program::FileCache files{};
  Machines machines{};
  std::map<const program::SymbolFile*, LinkedProgram> programs{};

  /// The Plan keeps the file. Throws FileError.
  const SourceFile& add_source(const Path& path);
  LinkedProgram& linked_program(const Path& debug_file);

  /// With the checks of the options, and `more`.
  std::shared_ptr<const model::MachineSetup> machine_with_checks(model::MachineSetup machine,
                                                                 const program::Symbols& symbols, Checks more = {});

  void report(const FileError& error, const Span& where = {});
};

}  // namespace test65::formats
