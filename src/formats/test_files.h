#pragma once

#include "formats/reading.h"

namespace test65::formats {

/// Adds the tests of the files that the paths name or hold, each file once. A folder is searched in the order of its
/// names.
void read_test_files(std::span<const std::string> paths, Reading& reading);

}  // namespace test65::formats
