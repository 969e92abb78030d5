#pragma once

// One file is one test:
//
//   set hero_x 10
//   start walk
//   assert hero_x 9

#include "formats/reading.h"

namespace test65::formats::text {

void read_procedure(const SourceFile& file, Reading& reading);

}  // namespace test65::formats::text
