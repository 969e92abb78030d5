#pragma once

#include <atomic>

#include "backend/backend.h"
#include "machine/machine.h"

namespace test65::backend {

Step next_step(const cpu::State& state);

/// Runs one call at full speed, and steps only the instructions that could end it or that `recording` must see.
CallResult run_call(machine::Machine& machine, const CallRequest& request, Recording* recording,
                    const std::atomic<bool>& cancelled);

}  // namespace test65::backend
