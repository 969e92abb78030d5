#pragma once

#include "run/describer.h"
#include "run/evaluator.h"

namespace test65::run {

struct FailedAssertion {
  model::Failure failure;
  /// The bytes of memory to blame.
  std::vector<std::uint16_t> wrong_bytes{};
};

/// For one that does not hold.
FailedAssertion explain_failure(const model::Assert& assertion, Evaluator& evaluator, const Describer& describer);

inline bool holds(const model::Assert& assertion, Evaluator& evaluator) {
  return (assertion.only_if != nullptr && evaluator.value(*assertion.only_if) == 0) ||
         evaluator.value(*assertion.condition) != 0;
}

}  // namespace test65::run
