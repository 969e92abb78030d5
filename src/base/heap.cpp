#include "base/heap.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#if defined(__GLIBC__) && defined(__linux__) && !defined(TEST65_SANITIZED)

#include <malloc.h>
#include <sys/mman.h>

namespace test65 {

// Faults on small pages cost more than filling those pages does, so this moves the top of the heap to huge ones.
void expect_allocations(std::size_t bytes) {
  constexpr std::size_t huge_page = 2 << 20;
  // glibc gives any larger block a mapping of its own.
  constexpr int largest_heap_block = 32 << 20;
  // What lies before the first huge page stays allocated and untouched.
  static void* padding = nullptr;
  if (bytes < huge_page || padding != nullptr) return;
  const std::size_t size = std::min(bytes / huge_page + 1, largest_heap_block / huge_page - 2) * huge_page;
  // NOLINTBEGIN(concurrency-mt-unsafe,performance-no-int-to-ptr): files are read before any thread starts.
  mallopt(M_MMAP_THRESHOLD, largest_heap_block);
  mallopt(M_TRIM_THRESHOLD, 2 * largest_heap_block);
  padding = std::malloc(huge_page + size);
  if (padding == nullptr) return;
  const auto start = reinterpret_cast<std::uintptr_t>(padding);
  const std::size_t gap = huge_page - start % huge_page;
  madvise(reinterpret_cast<void*>(start + gap), size, MADV_HUGEPAGE);
  padding = std::realloc(padding, gap);
  // NOLINTEND(concurrency-mt-unsafe,performance-no-int-to-ptr)
}

}  // namespace test65

#else

void test65::expect_allocations(std::size_t /*bytes*/) {}

#endif
