#pragma once

// Words for what went wrong in a call.

#include "run/describer.h"

namespace test65::run {

/// Empty if the call ended as it should.
std::string problem_with(const backend::CallRequest& request, const backend::CallResult& result,
                         const Describer& describer);

std::string problem_with(const backend::Violation& violation, const Describer& describer);

/// A call that went wrong.
struct Mishap {
  const model::Call& call;
  /// Known only for a handler or a contract.
  const cpu::Registers& entry;
  const backend::CallResult& result;
  std::span<const backend::Step> open_calls;
};

/// What to do about it. Empty if there is nothing particular.
std::string advice_on(const Mishap& mishap, const model::MachineSetup& machine, backend::Backend& backend);

}  // namespace test65::run
