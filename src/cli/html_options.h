#pragma once

#include "cli/parser.h"
#include "report/html_report.h"

namespace test65::cli {

/// `--html`, for a run, a merge or `mutate`. Without it, none of these does anything.
class HtmlOptions {
 public:
  void add_to(Parser& parser);

  bool is_wanted() const { return !folder_.empty(); }

  /// What a run is to measure, given what other options ask for.
  std::optional<Detail> detail_for(const model::Plan& plan, std::optional<Detail> asked);

  /// Tells the reader what the shards did not measure.
  void note_merged(const std::optional<model::MeasuredCode>& measured);

  void add_sink_to(std::vector<std::unique_ptr<model::ResultSink>>& sinks, const model::Shard& shard = {});

  /// Once the run is over. Throws FileError.
  void write(const model::MeasuredCode* measured, const model::MutationResults* mutation = nullptr);

 private:
  std::string folder_;
  report::HtmlContents contents_;
};

}  // namespace test65::cli
