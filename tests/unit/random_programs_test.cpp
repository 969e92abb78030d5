#include <gtest/gtest.h>

#include <chrono>
#include <cstdlib>

#include "base/text.h"
#include "support/random_program.h"

namespace test65::tests {
namespace {

constexpr std::uint64_t quick_count = 1500;

std::uint64_t setting(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): there is one thread.
  return value != nullptr ? static_cast<std::uint64_t>(parse_digits(value, 10).value()) : 0;
}

// TEST65_RANDOM_SECONDS keeps it going for that long, and TEST65_RANDOM_SEED says where to begin.
TEST(RandomPrograms, EveryEngineAgreesWithTheReference) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(setting("TEST65_RANDOM_SECONDS"));
  const std::uint64_t first_seed = setting("TEST65_RANDOM_SEED");
  std::uint64_t seed = first_seed;
  jit::Statistics total;
  for (; seed < first_seed + quick_count || std::chrono::steady_clock::now() < end; ++seed) {
    const RandomProgram program = make_random_program(seed);
    const Comparison comparison = compare_with_reference(program);
    if (!comparison.difference.empty()) {
      const RandomProgram small =
          shrink(program, [](const auto& tried) { return !compare_with_reference(tried).difference.empty(); });
      FAIL() << "seed " << seed << "\n" << listing(small) << compare_with_reference(small).difference;
    }
    total.add(comparison.statistics);
  }
  std::cout << seed - first_seed << " programs, " << total.compiled << " regions, " << total.cycles
            << " compiled cycles\n";
  if (!machine::jit_is_available()) return;
  EXPECT_GT(total.cycles, 5000 * quick_count);
  EXPECT_GT(total.retired, quick_count);
}

}  // namespace
}  // namespace test65::tests
