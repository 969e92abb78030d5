#pragma once

// Where the files that a suite names are. sim6502's container mounts the project at /code/, so suites name it.

#include <string>

#include "base/files.h"

namespace test65::formats::suite {

/// For a path on the command line.
Path outside_container(const std::string& written);

/// Throws FileError, saying where it looked, if the file is nowhere.
Path find_named_file(const std::string& written, const Path& suite_file);

}  // namespace test65::formats::suite
