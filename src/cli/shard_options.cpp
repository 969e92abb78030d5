#include "cli/shard_options.h"

#include <cstdlib>

#include "base/files.h"
#include "base/format.h"
#include "base/text.h"

namespace test65::cli {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no thread has started
  return value != nullptr ? value : "";
}

std::optional<model::Shard> parse_shard(std::string_view index_text, std::string_view count_text, int first_index) {
  const std::optional<std::int64_t> index = parse_digits(index_text, 10);
  const std::optional<std::int64_t> count = parse_digits(count_text, 10);
  if (!index || !count || *count > model::Shard::max_count || *index < first_index || *index >= *count + first_index)
    return std::nullopt;
  return model::Shard{static_cast<std::uint32_t>(*index - first_index + 1), static_cast<std::uint32_t>(*count)};
}

model::Shard shard_of_option(std::string_view written, const Parser& parser) {
  std::string_view count = written;
  const std::string_view index = take_until(count, '/');
  if (const std::optional<model::Shard> shard = parse_shard(index, count, 1)) return *shard;
  parser.fail(format("--shard: `{}` is not I/N, with I from 1 to N and N up to {}", written,
                     with_commas(model::Shard::max_count)),
              "the first of four is `--shard 1/4`");
}

model::Shard shard_of_bazel(const Parser& parser) {
  const std::string_view index = variable("TEST_SHARD_INDEX");
  const std::string_view count = variable("TEST_TOTAL_SHARDS");
  if (index.empty() && count.empty()) return {};
  const std::optional<model::Shard> shard = parse_shard(index, count, 0);
  if (!shard) {
    parser.fail(format("TEST_SHARD_INDEX is `{}` and TEST_TOTAL_SHARDS is `{}`, which name no shard", index, count),
                "set both or neither; the index counts from 0");
  }
  // Bazel fails a sharded test whose runner leaves this file alone.
  if (const std::string_view status_file = variable("TEST_SHARD_STATUS_FILE"); !status_file.empty())
    write_whole_file(status_file, "");
  return *shard;
}

}  // namespace

void ShardOptions::add_to(Parser& parser) {
  parser.text("--shard", "I/N", written, "Run only the I-th of N parts; `test65 merge` joins them");
}

void ShardOptions::settle(const Parser& parser) {
  shard = written ? shard_of_option(*written, parser) : shard_of_bazel(parser);
}

}  // namespace test65::cli
