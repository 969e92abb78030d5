#pragma once

#include <atomic>
#include <memory>

#include "backend/backend.h"
#include "machine/engine.h"
#include "model/results.h"

namespace test65::backend {

struct SimSettings {
  machine::EngineSettings engine{};
  /// What all of RAM starts as, if not zero.
  Bytes ram_fill{};
};

/// The built-in machine. A call ends early once `cancelled` is set.
/// Unless `measurements` is null, the instructions that ran are added to it by the time the back end is destroyed.
std::unique_ptr<Backend> make_sim(SimSettings settings, const std::atomic<bool>& cancelled,
                                  model::PlanMeasurements* measurements = nullptr);

}  // namespace test65::backend
