#pragma once

// Words for what went wrong in a call.

#include "run/describer.h"

namespace test65::run {

/// Empty if the call ended as it should.
std::string problem_with(const backend::CallRequest& request, const backend::CallResult& result,
                         const Describer& describer);

std::string problem_with(const backend::Violation& violation, const Describer& describer);

/// What to do about a call that went wrong. Empty if there is nothing particular.
std::string advice_on(const backend::CallResult& result, const model::MachineSetup& machine);

}  // namespace test65::run
