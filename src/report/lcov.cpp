#include "report/lcov.h"

#include <algorithm>

#include "base/format.h"

namespace test65::report {

std::string lcov_records(std::string_view test_name, const model::LineCoverage& coverage) {
  std::string name(test_name);
  std::ranges::replace(name, '\n', ' ');
  std::string text;
  for (const auto& [source, lines] : coverage) {
    text += format("TN:{}\nSF:{}\n", name, source);
    for (const auto& [line, count] : lines) text += format("DA:{},{}\n", line, count);
    text += "end_of_record\n";
  }
  return text;
}

}  // namespace test65::report
