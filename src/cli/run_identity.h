#pragma once

#include "cli/run_options.h"
#include "model/stored_run.h"

namespace test65::cli {

/// While the Plan still has the tests of all shards.
model::RunIdentity identify_run(const RunCommand& command, const formats::Reading& reading);

}  // namespace test65::cli
