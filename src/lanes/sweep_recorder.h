#pragma once

// Records a sweep's block from its first statement to its last, as operations on the indexes of its variables.

#include "lanes/call_recorder.h"
#include "model/sweep_inputs.h"

namespace test65::lanes {

/// A lane that fails is left over like any other that the recording does not cover, so lanes never report a failure.
struct Outputs {
  /// Bits. A lane with neither was dropped by `assume`.
  Value is_counted{};
  Value is_left_over{};
  Number cycles{};
};

/// The size of the lanes for a variable's index.
std::size_t index_size(const model::Sweep::Variable& variable);

/// `samples` are the numbers of the inputs whose ways through the code are recorded.
Outputs record_sweep(Recording& recording, const model::Sweep& sweep,
                     std::span<const std::uint64_t, sample_count> samples, CodeOrder& order, Budget& budget);

}  // namespace test65::lanes
