#pragma once

// Files of recorded cases, in the format of SingleStepTests/65x02, and the lists beside them that allow or focus on
// some. Mistakes go to the diagnostics.

#include <memory>
#include <set>

#include "base/diagnostic.h"
#include "base/files.h"
#include "model/recorded_case.h"

namespace test65::formats::cases {

/// Files of cases that the same lists apply to.
struct CaseFolder {
  std::vector<Path> files;
  std::map<model::CaseId, model::Allowance> allowed{};
  /// The focus file and its cases, if there is one.
  std::optional<Path> focus_file{};
  std::set<model::CaseId> focus{};
};

class CaseReader {
 public:
  explicit CaseReader(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  /// A path that is a file has no lists.
  CaseFolder find(const Path& path);
  std::vector<model::RecordedCase> read_cases(const Path& file);

 private:
  template <typename Use>
  void for_each_entry(const Path& path, Use use);
  void read_allowances(const Path& file, CaseFolder& folder);

  Diagnostics& diagnostics_;
  /// Those that a diagnostic points into.
  std::vector<std::unique_ptr<SourceFile>> sources_;
};

}  // namespace test65::formats::cases
