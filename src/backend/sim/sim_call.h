#pragma once

#include <atomic>

#include "backend/sim/interventions.h"
#include "backend/sim/monitor.h"

namespace test65::backend {

/// What a call runs on.
struct CallContext {
  machine::Machine& machine;
  Monitor& monitor;
  Interventions& interventions;
  Recording* recording;
  const std::atomic<bool>& cancelled;
};

Step next_step(const cpu::State& state);

/// Runs one call at full speed, and steps only the instructions that could end it or that someone must see.
CallResult run_call(const CallContext& context, const CallRequest& request);

}  // namespace test65::backend
