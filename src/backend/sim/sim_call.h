#pragma once

#include <atomic>
#include <unordered_map>

#include "backend/sim/monitor.h"

namespace test65::backend {

/// What happens when PC arrives at an address, in this order.
struct Arrival {
  std::optional<cpu::Interrupt> interrupt{};
  const model::Mock* mock = nullptr;
  std::function<void()> stand_in{};
};

/// What a call runs on.
struct CallContext {
  machine::Machine& machine;
  Monitor& monitor;
  /// The machine pauses at each of these addresses.
  const std::unordered_map<std::uint16_t, Arrival>& arrivals;
  Recording* recording;
  const std::atomic<bool>& cancelled;
};

Step next_step(const cpu::State& state);
model::AddressRange io_range(const cpu::State& state);

/// Runs one call at full speed, and steps only the instructions that could end it or that the recording must see.
CallResult run_call(const CallContext& context, const CallRequest& request);

}  // namespace test65::backend
