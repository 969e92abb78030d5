#pragma once

// What every format's reader works with. A reader adds suites to the Plan and mistakes to the diagnostics; it never
// runs anything.

#include "base/diagnostic.h"
#include "formats/machines.h"
#include "model/plan.h"
#include "model/selection.h"
#include "program/file_cache.h"

namespace test65::formats {

struct Reading {
  model::Selection selection{};
  /// Only the tests' names are wanted, so no other file is opened.
  bool names_only = false;

  model::Plan plan{};
  Diagnostics diagnostics{};
  program::FileCache files{};
  Machines machines{};
};

/// Adds the tests of one file.
void read_test_file(const Path& path, Reading& reading);

/// The test files that the paths name or hold, each once. A folder is searched in the order of its names.
std::vector<Path> find_test_files(std::span<const std::string> paths, Diagnostics& diagnostics);

}  // namespace test65::formats
