#pragma once

#include "run/describer.h"
#include "run/evaluator.h"

namespace test65::run {

/// How the rows of a check that failed differ.
struct RowReport {
  /// The first difference.
  std::string label;
  /// Both rows around it, where that says more.
  std::vector<std::string> notes{};
  std::vector<std::uint16_t> wrong_bytes{};
};

RowReport report_rows(const model::Expression& check, const Rows& rows, const Describer& describer);

}  // namespace test65::run
