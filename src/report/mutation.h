#pragma once

#include <optional>

#include "model/mutation.h"
#include "report/console.h"

namespace test65::report {

/// The code that no test reaches, each survivor, and the score. If `quiet`, only the score.
std::string mutation_text(const model::MutationResults& results, bool quiet, const Console& console);

/// In the form of stryker-mutator's mutation-testing-report-schema.
std::string mutation_json(const model::MutationResults& results, std::string_view version);

/// Rounded down, so that "100.0%" means all.
std::string score_text(const model::MutationResults& results);

/// "gain+9", or else the address.
std::string code_name(const model::Mutant& mutant);

/// Finds the source lines of mutants.
class MutantLines {
 public:
  explicit MutantLines(const model::MutationResults& results);

  /// Absent if it could not be read.
  std::optional<std::string_view> line_of(const model::Mutant& mutant) const;

 private:
  std::map<std::string_view, std::vector<std::string_view>> lines_;
};

}  // namespace test65::report
