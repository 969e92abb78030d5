#pragma once

#include "cli/parser.h"
#include "model/shard.h"

namespace test65::cli {

/// Which part of the run this is: as --shard says, or else as Bazel does.
struct ShardOptions {
  model::Shard shard;
  std::optional<std::string> written;

  void add_to(Parser& parser);
  /// After parsing.
  void settle(const Parser& parser);
};

}  // namespace test65::cli
