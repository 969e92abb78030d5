#pragma once

#include "run/evaluator.h"

namespace test65::run {

/// Evaluates every argument before it changes anything. Memory is changed through `store`.
void pass_arguments(const model::PassArguments& passed, Evaluator& evaluator, backend::Backend& backend,
                    const std::function<void(std::uint16_t, std::span<const std::uint8_t>)>& store);

}  // namespace test65::run
