#pragma once

// A few lines for the terminal, about a report that was written to `path`.

#include "model/insight.h"
#include "report/console.h"

namespace test65::report {

/// The totals, and the files with the most lines missed.
std::string coverage_summary(const model::Insight& insight, std::string_view path, const Console& console);

/// The totals, and the routines that spent the most cycles themselves.
std::string profile_summary(const model::Insight& insight, std::string_view path, const Console& console);

}  // namespace test65::report
