#pragma once

#include "cli/parser.h"
#include "model/stored_run.h"
#include "report/console.h"

namespace test65::cli {

/// Coverage and the profile, for a run, `exec` or a merge.
struct InsightOptions {
  std::string coverage_path;
  std::string profile_path;

  void add_to(Parser& parser);
  /// For 6502_tester, which has a `--coverage` of its own.
  void add_profile_to(Parser& parser);

  /// What has to be measured, if anything.
  std::optional<Detail> detail() const;

  /// Throws a Diagnostic unless the shard recorded enough.
  void require_measurements_in(const model::StoredRun& shard) const;

  /// Writes the files, and their summaries unless `console` is null.
  void write(const model::MeasuredCode& code, const report::Console* console) const;
};

}  // namespace test65::cli
