#pragma once

#include "base/diagnostic.h"
#include "formats/suite/syntax.h"

namespace test65::formats::suite {

/// Reports every mistake, and returns what could be understood around them.
syntax::File parse(const SourceFile& source, Diagnostics& diagnostics);

}  // namespace test65::formats::suite
