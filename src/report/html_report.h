#pragma once

// The page of `--html`. Its markup, style and script are in report/html/.

#include "base/files.h"
#include "model/insight.h"
#include "model/mutation.h"
#include "model/results.h"

namespace test65::report {

struct HtmlContents {
  std::string test65_version{};
  /// What the reader must know about the run, such as what was not measured.
  std::vector<std::string> notes{};
  std::vector<model::TestResult> results{};
  /// Empty if nothing was measured.
  model::Insight insight{};
  const model::MutationResults* mutation = nullptr;
};

/// Adds the results to `contents`, and a note if the run stops early.
std::unique_ptr<model::ResultSink> make_html_collector(HtmlContents& contents);

/// Writes `index.html` in the folder. Throws FileError.
void write_html_report(const Path& folder, const HtmlContents& contents);

}  // namespace test65::report
