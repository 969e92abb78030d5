#pragma once

#include "formats/reading.h"
#include "formats/suite/syntax.h"

namespace test65::formats::suite {

/// Adds the file's selected tests to the Plan. Only what a test that will run needs is opened or looked up.
void lower(const syntax::File& file, Reading& reading);

}  // namespace test65::formats::suite
