#pragma once

#include <atomic>
#include <memory>

#include "backend/backend.h"
#include "machine/engine.h"

namespace test65::backend {

/// The built-in machine. A call ends early once `cancelled` is set.
std::unique_ptr<Backend> make_sim(const machine::EngineSettings& engine, const std::atomic<bool>& cancelled);

}  // namespace test65::backend
