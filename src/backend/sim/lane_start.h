#pragma once

#include "backend/sim/monitor.h"

namespace test65::backend {

/// Lanes know only plain memory, so all that would reach a trap handler is forbidden to them.
lanes::Start start_for_lanes(const machine::Machine& machine, const Monitor& monitor, lanes::Given given);

}  // namespace test65::backend
