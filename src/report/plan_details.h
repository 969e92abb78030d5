#pragma once

#include "model/plan.h"

namespace test65::report {

/// For each suite, what was loaded where and which symbol files were read.
std::string describe_plan(const model::Plan& plan);

}  // namespace test65::report
