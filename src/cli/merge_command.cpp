#include "cli/commands.h"
#include "cli/engine_options.h"
#include "cli/insight_options.h"
#include "cli/report_options.h"
#include "run/merge.h"

namespace test65::cli {

int merge_command(Invocation& invocation) {
  Parser parser("test65 merge", "test65 merge [OPTIONS] RESULT.json...   Join shards into the result of one whole run",
                "Example:\n"
                "  test65 --shard 1/2 --json 1.json\n"
                "  test65 --shard 2/2 --json 2.json\n"
                "  test65 merge 1.json 2.json --junit all.xml\n\n"
                "Exit status: 0 all passed, 1 a test failed, 2 a shard is missing, repeated or from another run.");
  ReportOptions reports;
  InsightOptions insight;
  bool quiet = false;
  bool fail_fast = false;
  EngineOptions engine;
  reports.add_to(parser);
  insight.add_to(parser);
  parser.flag("-q,--quiet", quiet, "Print only failures and the totals");
  parser.flag("--fail-fast", fail_fast, "Stop at the first failure");
  engine.add_engine_to(parser, "");
  const std::vector<std::string> paths = parser.parse(invocation.arguments);
  if (paths.empty()) parser.fail("name the files that the shards wrote with --json");

  std::vector<model::StoredRun> shards(paths.size());
  std::ranges::transform(paths, shards.begin(), report::read_results_file);
  for (const model::StoredRun& shard : shards) insight.require_measurements_in(shard);
  const model::StoredRun whole = run::merge_shards(std::move(shards), fail_fast);
  const auto rerun = [&](const model::TestResult& result) {
    return whole.entries.at(result.test->number).rerun_command;
  };
  const report::Console out(stdout);
  std::vector<std::unique_ptr<model::ResultSink>> sinks;
  sinks.push_back(std::make_unique<report::TerminalReport>(out, rerun, quiet));
  report::MeasuredSource measured;
  if (whole.measured) measured = [&]() -> const auto& {
      return *whole.measured;
    };
  reports.add_sinks_to(sinks, whole.identity, whole.plan, rerun, measured);
  const model::Totals totals = run::replay(whole, sinks);
  if (insight.detail()) insight.write(measured(), quiet ? nullptr : &out);
  return invocation.exit_status(totals);
}

}  // namespace test65::cli
