#pragma once

#include "model/plan.h"

namespace test65::run {

/// Gives each test its `number` and `ordinal`. Until then, an ordinal counts only the namesakes that were left out.
void number_tests(model::Plan& plan);

/// Leaves in the Plan only that shard's tests, which are dealt out in turn, and those whose sweeps all shards share.
void keep_shard(model::Plan& plan, model::Shard shard, bool shared_state);

}  // namespace test65::run
