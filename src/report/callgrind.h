#pragma once

#include "model/insight.h"

namespace test65::report {

/// A profile for `callgrind_annotate` and KCachegrind.
std::string callgrind_text(const model::Insight& insight);

}  // namespace test65::report
