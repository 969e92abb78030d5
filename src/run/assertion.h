#pragma once

#include "run/describer.h"
#include "run/evaluator.h"

namespace test65::run {

struct FailedAssertion {
  model::Failure failure;
  /// The bytes of memory to blame.
  std::vector<std::uint16_t> wrong_bytes{};
};

/// Absent if the assertion holds.
std::optional<FailedAssertion> check_assertion(const model::Assert& assertion, Evaluator& evaluator,
                                               const Describer& describer);

}  // namespace test65::run
