#pragma once

#include "base/files.h"

namespace test65::model {

/// Bytes that a machine has in place of some that its setup loads.
struct Patch {
  /// An image's bytes, or a cartridge's ROM.
  const Bytes* source = nullptr;
  std::size_t offset = 0;
  Bytes bytes{};
};

}  // namespace test65::model
