#pragma once

#include "model/stored_run.h"

namespace test65::run {

/// What one whole run would have stored. With `fail_fast`, or if a shard had it, that run stops at its first failure.
/// Throws a Diagnostic unless these are all the shards of one run, each once, with every result that is needed.
model::StoredRun merge_shards(std::vector<model::StoredRun> shards, bool fail_fast);

/// Gives the sinks the results, as `run_plan` did.
model::Totals replay(const model::StoredRun& run, model::ResultSinks sinks);

}  // namespace test65::run
