#include "report/recorded_cases.h"

#include <nlohmann/json.hpp>
#include <utility>

#include "base/format.h"
#include "base/text.h"

namespace test65::report {
namespace {

using Json = nlohmann::ordered_json;
using Outcome = model::ReplayResult::Outcome;

Json json_of(const model::ProcessorState& state) {
  const std::vector<model::Write> ram(state.ram.begin(), state.ram.end());
  return {{"pc", state.pc}, {"s", state.s}, {"a", state.a}, {"x", state.x},
          {"y", state.y},   {"p", state.p}, {"ram", ram}};
}

Json json_of(const std::optional<model::Answer>& answer) {
  if (!answer) return {{"final", nullptr}};
  Json json = {{"final", json_of(answer->state)}, {"cycles", answer->cycles}};
  if (answer->writes) json["writes"] = *answer->writes;
  return json;
}

Json start_of(const model::RecordedCase& recorded) {
  Json json = {{"name", recorded.name}, {"initial", json_of(recorded.initial)}};
  if (recorded.steps != 1) json["steps"] = recorded.steps;
  return json;
}

}  // namespace

void CaseFileWriter::add_line(std::string_view entry) {
  file_.write(std::exchange(is_empty_, false) ? "[\n" : ",\n");
  file_.write(entry);
}

void CaseFileWriter::add(const model::RecordedCase& recorded) {
  Json entry = start_of(recorded);
  entry.update(json_of(recorded.answer));
  add_line(entry.dump());
}

void CaseFileWriter::add(const std::string& source, const model::ReplayResult& result) {
  Json entry = {{"file", printable(source)}};
  entry.update(start_of(*result.recorded));
  if (result.outcome != Outcome::error) {
    entry.update(json_of(result.answer));
  } else {
    // Neither answer is at the top, where it would say what an ALLOWED file demands.
    entry["disassembly"] = result.disassembly;
    entry["differences"] = result.differences;
    entry["recorded"] = json_of(result.recorded->answer);
    entry["replayed"] = json_of(result.answer);
  }
  add_line(entry.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void CaseFileWriter::finish() {
  file_.write(is_empty_ ? "[]\n" : "\n]\n");
  file_.finish();
}

void write_replay_results(const Path& folder, const std::string& name, const std::string& source,
                          std::span<const model::ReplayResult> results) {
  CaseFileWriter oks(folder / format("OKs{}.json", name));
  CaseFileWriter errors(folder / format("ERRORS{}.json", name));
  CaseFileWriter betters(folder / format("BETTERs{}.json", name));
  for (const model::ReplayResult& result : results) {
    (result.outcome == Outcome::error ? errors : result.outcome == Outcome::better ? betters : oks).add(source, result);
  }
  for (CaseFileWriter* file : {&oks, &errors, &betters}) file->finish();
}

std::string render(const Path& source, const model::ReplayResult& error, const Console& console) {
  std::string text =
      format("{}  {}\n", console.styled(Style::bad, "FAIL"), printable(source.string() + " / " + error.recorded->name));
  for (const std::string& line : error.disassembly) text += format("      {}\n", line);
  for (const std::string& line : error.differences)
    text += format("   {} {}\n", console.styled(Style::margin, "="), printable(line));
  return text + "\n";
}

}  // namespace test65::report
