#pragma once

#include <cstddef>

namespace test65 {

/// A hint that about this much will soon be allocated in small pieces. To guess too high costs only addresses.
void expect_allocations(std::size_t bytes);

}  // namespace test65
