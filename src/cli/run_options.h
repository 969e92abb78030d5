#pragma once

// The command lines that run tests: test65's own, and those of the tools that it stands in for.

#include "cli/dialect.h"
#include "cli/engine_options.h"
#include "cli/insight_options.h"
#include "cli/report_options.h"
#include "cli/shard_options.h"
#include "cli/trace_options.h"
#include "formats/reading.h"
#include "report/executor.h"
#include "run/runner.h"

namespace test65::cli {

struct RunCommand {
  std::vector<std::string> paths;
  formats::ReadingOptions reading;
  EngineOptions engine;
  run::RunOptions run;
  ShardOptions sharding;
  ReportOptions reports;
  InsightOptions insight;
  /// As it was given.
  std::string ram_fill;
  bool lists_ids = false;
  bool strict_mmio = false;
  bool quiet = false;
  TraceOptions trace;
  bool debug = false;

  // Only 6502_tester has these.
  report::Quiet quiet_parts;
  std::string coverage_path;
  std::string covered_segments;
};

/// Settles the invocation's dialect. Throws as Parser::parse does.
RunCommand parse_run_command(Invocation& invocation);

}  // namespace test65::cli
