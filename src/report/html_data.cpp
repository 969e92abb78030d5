#include "report/html_data.h"

#include <nlohmann/json.hpp>

#include "base/format.h"
#include "base/text.h"
#include "report/excerpt.h"
#include "report/mutation.h"

namespace test65::report {
namespace {

using Json = nlohmann::json;
using model::Insight;
using model::Verdict;

Json sweep_json(const model::SweepFigures& sweep) {
  const model::SweepTally& tally = sweep.tally;
  return {{"inputs", tally.inputs},      {"sampled", sweep.is_sampled}, {"least", tally.least_cycles},
          {"most", tally.most_cycles},   {"total", tally.total_cycles}, {"slowest", printable(sweep.slowest_input)},
          {"histogram", sweep.histogram}};
}

Json test_json(const model::TestResult& result) {
  const model::Test& test = *result.test;
  const Span& span = test.span;
  Json object = {
      {"name", printable(result.suite->name_of(test))},
      {"place", printable(span.file != nullptr ? format("{}:{}", span.file->path(), span.file->line_number(span.begin))
                                               : result.suite->path)},
      {"description", printable(test.description)},
      {"verdict", result.verdict == Verdict::passed   ? "passed"
                  : result.verdict == Verdict::failed ? "failed"
                                                      : "skipped"},
      {"cycles", result.cycles}};
  if (!result.failures.empty()) object["failure"] = render(result.failures, "", colourless());
  if (const std::string output = result.trace + result.output + result.unhandled; !output.empty())
    object["output"] = printable(output);
  for (const model::SweepFigures& sweep : result.sweeps) {
    if (sweep.tally.inputs > 0) object["sweeps"].push_back(sweep_json(sweep));
  }
  return object;
}

Json source_json(const std::string& path, std::string text, const std::map<std::uint32_t, Insight::Line>& lines = {}) {
  std::erase(text, '\r');
  Json listed = Json::array();
  for (const auto& [number, line] : lines) {
    Json branches = Json::array();
    for (const Insight::Branch& branch : line.branches)
      branches.push_back(Json::array({branch.taken, branch.not_taken}));
    listed.push_back({{"number", number}, {"runs", line.runs}, {"cycles", line.cycles}, {"branches", branches}});
  }
  return {{"path", printable(path)}, {"text", printable(text)}, {"lines", listed}};
}

void add_insight(const Insight& insight, Json& data) {
  for (const Insight::Source& source : insight.sources) {
    if (source.kind == Insight::Source::Kind::missing) continue;
    Json& added = data["sources"].emplace_back(source_json(source.path, source.text, source.lines));
    added["isCovered"] = source.is_covered;
  }
  for (const Insight::Routine& routine : insight.routines) {
    data["routines"].push_back({{"name", printable(routine.name)},
                                {"file", printable(insight.sources.at(routine.position.source).path)},
                                {"line", routine.position.line},
                                {"calls", routine.calls},
                                {"own", routine.exclusive.cycles},
                                {"inclusive", routine.inclusive_cycles}});
  }
  for (const Insight::Call& call : insight.calls) {
    data["calls"].push_back(
        {{"caller", call.caller}, {"callee", call.callee}, {"cycles", call.cycles}, {"recursive", call.is_recursive}});
  }
}

void add_mutation(const model::MutationResults& results, Json& data) {
  using Status = model::MutantStatus;
  for (const auto& [path, text] : results.sources) data["sources"].push_back(source_json(path, text));
  Json survivors = Json::array();
  for (const model::Mutant& mutant : results.mutants) {
    if (mutant.status != Status::survived && mutant.status != Status::not_reached) continue;
    survivors.push_back({{"file", printable(mutant.file)},
                         {"line", mutant.line},
                         {"place", printable(code_name(mutant))},
                         {"before", printable(mutant.before)},
                         {"after", printable(mutant.after)},
                         {"change", mutant.operator_name},
                         {"reached", mutant.status == Status::survived}});
  }
  data["mutation"] = {{"caught", results.caught()},
                      {"scored", results.scored()},
                      {"equivalent", results.count(Status::equivalent)},
                      {"survivors", survivors}};
}

}  // namespace

std::string html_data(const HtmlContents& contents) {
  Json data = {{"version", printable(contents.test65_version)}, {"notes", contents.notes}, {"mutation", nullptr}};
  for (const char* list : {"tests", "sources", "routines", "calls"}) data[list] = Json::array();
  for (const model::TestResult& result : contents.results) data["tests"].push_back(test_json(result));
  add_insight(contents.insight, data);
  if (contents.mutation != nullptr) add_mutation(*contents.mutation, data);
  return data.dump();
}

}  // namespace test65::report
