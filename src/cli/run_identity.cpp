#include "cli/run_identity.h"

#include "base/digest.h"
#include "base/format.h"

namespace test65::cli {
namespace {

std::string hex(std::uint64_t digest) { return format("{:016x}", digest); }

std::uint64_t digest_of_test_files(const model::Plan& plan) {
  Digest digest;
  for (const auto& source : plan.sources) digest.add_bytes(source->text());
  return digest.value();
}

std::uint64_t digest_of_selection(const model::Plan& plan) {
  Digest digest;
  for (const model::Suite& suite : plan.suites) {
    digest.add_bytes(suite.path).add_bytes(suite.name).add(suite.tests.size());
    for (const model::Test& test : suite.tests) digest.add_bytes(test.full_id()).add(test.span.begin);
  }
  return digest.value();
}

/// The engine and the number of threads change no result, so each shard may have its own.
std::uint64_t digest_of_options(const RunCommand& command) {
  const formats::ReadingOptions& reading = command.reading;
  return Digest()
      .add(reading.checks.to_ullong())
      .add(reading.lists_unhandled_io ? 1 : 0)
      .add(reading.uses_mapper ? 1 : 0)
      .add(reading.cycle_limit.value_or(0))
      .add(command.run.shared_state ? 1 : 0)
      .add_bytes(command.run.sim.ram_fill)
      .value();
}

}  // namespace

model::RunIdentity identify_run(const RunCommand& command, const formats::Reading& reading) {
  std::vector<std::string> unfiltered_paths;
  if (command.reading.selection.is_everything())
    std::ranges::transform(command.paths, std::back_inserter(unfiltered_paths), display_path);
  return {.test65_version = std::string(test65_version()),
          .shard = command.sharding.shard,
          .test_count = reading.plan.test_count(),
          .fail_fast = command.run.fail_fast,
          .fingerprints = {.test_files = hex(digest_of_test_files(reading.plan)),
                           .programs = hex(reading.files.digest()),
                           .selection = hex(digest_of_selection(reading.plan)),
                           .options = hex(digest_of_options(command))},
          .unfiltered_paths = std::move(unfiltered_paths)};
}

}  // namespace test65::cli
