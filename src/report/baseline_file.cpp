#include "report/baseline_file.h"

#include "report/json_field.h"

namespace test65::report {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view format_name = "test65-baseline";
/// A new key that an older reader may ignore needs no new version.
constexpr std::uint64_t format_version = 1;

Json entry_json(const model::TestIdentity& test, const model::TestCost& cost) {
  Json object = {{"file", escape_bytes(test.file)}};
  if (!test.suite.empty()) object["suite"] = escape_bytes(test.suite);
  if (!test.group.empty()) object["group"] = escape_bytes(test.group);
  object["id"] = escape_bytes(test.id);
  if (test.ordinal > 1) object["ordinal"] = test.ordinal;
  object["cycles"] = cost.cycles_outside_sweeps;
  for (const model::TestCost::OfSweep& sweep : cost.sweeps) {
    object["sweeps"].push_back(
        {{"inputs", sweep.inputs}, {"cycles_max", sweep.most_cycles}, {"cycles_total", sweep.total_cycles}});
  }
  return object;
}

void read_head(const ParsedJson& head, const std::string& place) {
  if (const auto name = head.find("format"); name == head.end() || *name != format_name)
    throw FileError(format("`{}` is not the start of a baseline: `test65 --save-baseline FILE` writes one", place));
  Field(head, place).require_version_up_to(format_version);
}

void read_entry(const ParsedJson& line, const std::string& place, model::Baseline& baseline) {
  if (!line.is_object()) throw FileError(format("`{}` is damaged: each line must be one JSON object", place));
  const Field entry(line, place);
  const model::TestIdentity test{entry["file"].text(), entry["suite"].text_if_any(), entry["group"].text_if_any(),
                                 entry["id"].text(), entry["ordinal"].is_present() ? entry["ordinal"].number(1) : 1};
  model::TestCost cost{entry["cycles"].number()};
  entry["sweeps"].for_each([&](const Field& sweep) {
    cost.sweeps.push_back({sweep["inputs"].number(1), sweep["cycles_max"].number(), sweep["cycles_total"].number()});
  });
  if (!baseline.emplace(test, std::move(cost)).second)
    throw FileError(format("`{}` is damaged: `{}` is listed twice", place, test.name()));
}

}  // namespace

model::Baseline read_baseline_file(const Path& path) {
  const std::string text = read_text(path);
  model::Baseline baseline;
  bool has_head = false;
  std::size_t number = 0;
  for (std::string_view rest = text; !rest.empty() || !has_head;) {
    const std::string_view line = trim(take_until(rest, '\n'));
    const std::string place = format("{}:{}", path.string(), ++number);
    if (line.empty() && (has_head || !rest.empty())) continue;
    const ParsedJson value = ParsedJson::parse(line, nullptr, false);
    has_head ? read_entry(value, place, baseline) : read_head(value, place);
    has_head = true;
  }
  return baseline;
}

void write_baseline_file(const Path& path, const model::Baseline& baseline) {
  std::string text = Json{{"format", format_name}, {"version", format_version}}.dump() + "\n";
  for (const auto& [test, cost] : baseline) text += entry_json(test, cost).dump() + "\n";
  write_whole_file(path, text);
}

}  // namespace test65::report
