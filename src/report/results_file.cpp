#include "report/results_file.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/format.h"
#include "base/text.h"
#include "report/excerpt.h"
#include "report/measured_json.h"

namespace test65::report {
namespace {

using Json = nlohmann::ordered_json;
using model::TestResult;
using model::Verdict;
using Fingerprints = model::RunIdentity::Fingerprints;

constexpr std::string_view format_name = "test65-results";
/// A new key that an older reader may ignore needs no new version.
constexpr std::uint64_t format_version = 1;

// In the order of their enums. `not_run` follows the Verdicts.
constexpr std::array<std::string_view, 4> verdict_names = {"passed", "failed", "skipped", "not_run"};
constexpr std::size_t not_run = 3;
constexpr std::array<std::string_view, 3> failure_kinds = {"assertion", "forbidden_access", "fault"};

template <typename Owner, std::size_t count>
using TextKeys = std::array<std::pair<const char*, std::string Owner::*>, count>;

constexpr TextKeys<Fingerprints, 4> fingerprint_keys = {{{"test_files", &Fingerprints::test_files},
                                                         {"programs", &Fingerprints::programs},
                                                         {"selection", &Fingerprints::selection},
                                                         {"options", &Fingerprints::options}}};
constexpr TextKeys<TestResult, 3> printed_keys = {
    {{"output", &TestResult::output}, {"trace", &TestResult::trace}, {"unhandled_io", &TestResult::unhandled}}};
constexpr TextKeys<Quotation, 4> quotation_keys = {{{"file", &Quotation::file},
                                                    {"before", &Quotation::before},
                                                    {"marked", &Quotation::marked},
                                                    {"after", &Quotation::after}}};

// Writing

void add_unless_empty(Json& object, const char* key, const std::string& text) {
  if (!text.empty()) object[key] = escape_bytes(text);
}

Json failure_json(const model::Failure& failure) {
  Json object = {{"kind", failure_kinds[static_cast<std::size_t>(failure.kind)]},
                 {"label", escape_bytes(failure.label)}};
  add_unless_empty(object, "text", failure.text);
  if (failure.span.file != nullptr) {
    const Quotation quotation = quote(failure.span);
    Json& source = object["source"];
    for (const auto& [key, member] : quotation_keys) source[key] = escape_bytes(quotation.*member);
    source["line"] = quotation.position.line;
    source["column"] = quotation.position.column;
  }
  for (const std::string& note : failure.notes) object["notes"].push_back(escape_bytes(note));
  return object;
}

Json result_json(const TestResult& result);

Json sweep_json(const model::SweepFigures& sweep) {
  const model::SweepTally& tally = sweep.tally;
  Json object = {{"sampled", sweep.is_sampled}, {"all_inputs", sweep.all_inputs}, {"inputs", tally.inputs}};
  if (sweep.if_none_left) object["if_none_left"] = result_json(*sweep.if_none_left);
  if (tally.inputs == 0) return object;
  object.update({{"cycles_min", tally.least_cycles},
                 {"cycles_max", tally.most_cycles},
                 {"cycles_total", tally.total_cycles},
                 {"slowest_input", escape_bytes(sweep.slowest_input)},
                 {"slowest_input_number", tally.slowest}});
  return object;
}

Json result_json(const TestResult& result) {
  Json object = {{"verdict", verdict_names[static_cast<std::size_t>(result.verdict)]}, {"cycles", result.cycles}};
  for (const model::SweepFigures& sweep : result.sweeps) object["sweeps"].push_back(sweep_json(sweep));
  if (result.ends_in_sweep) object["ends_in_sweep"] = true;
  for (const model::Failure& failure : result.failures) object["failures"].push_back(failure_json(failure));
  for (const auto& [key, member] : printed_keys) add_unless_empty(object, key, result.*member);
  return object;
}

Json test_json(const model::Test& test) {
  Json object = {{"id", escape_bytes(test.id)},
                 {"group", escape_bytes(test.group)},
                 {"ordinal", test.ordinal},
                 {"number", test.number}};
  add_unless_empty(object, "description", test.description);
  if (const Span& span = test.span; span.file != nullptr) {
    object["file"] = escape_bytes(span.file->path());
    object["line"] = span.file->line_number(span.begin);
  }
  if (!test.shard.is_whole()) object["split"] = true;
  return object;
}

/// Each test is made into text as it comes, and gets a line of its own.
class ResultsWriter final : public model::ResultSink {
 public:
  ResultsWriter(Path path, model::RunIdentity identity, const model::Plan& plan, RerunCommand rerun,
                MeasuredSource measured)
      : path_(std::move(path)),
        identity_(std::move(identity)),
        plan_(plan),
        rerun_(std::move(rerun)),
        measured_(std::move(measured)) {}

  void add(const TestResult& result) override {
    Json object = test_json(*result.test);
    object.update(result_json(result));
    object["seconds"] = std::round(result.seconds * 1e6) / 1e6;
    // A test that is split can pass in every shard, and fail once they are merged.
    if (result.verdict == Verdict::failed || !result.test->shard.is_whole())
      object["rerun"] = escape_bytes(rerun_(result));
    finished_tests_[result.test->number] = object.dump();
  }

  void end_run(const model::Totals& totals) override {
    std::string text = "{\n";
    const Json head = head_json(totals);
    for (const auto& [key, value] : head.items()) text += format("  \"{}\": {},\n", key, value.dump());
    if (measured_) text += format("  \"measured\": {},\n", measured_json(measured_()));
    write_whole_file(path_, text + "  \"suites\": [" + suites_text() + "\n  ]\n}\n");
  }

 private:
  Json head_json(const model::Totals& totals) const {
    Json head = {{"format", format_name},
                 {"version", format_version},
                 {"test65", escape_bytes(identity_.test65_version)},
                 {"shard", {{"index", identity_.shard.index}, {"count", identity_.shard.count}}},
                 {"test_count", identity_.test_count},
                 {"fail_fast", identity_.fail_fast},
                 {"interrupted", totals.is_interrupted}};
    for (const auto& [key, member] : fingerprint_keys)
      head["fingerprints"][key] = escape_bytes(identity_.fingerprints.*member);
    head["totals"] = {{"passed", totals.passed},
                      {"failed", totals.failed},
                      {"skipped", totals.skipped},
                      {"not_run", totals.not_run},
                      {"cycles", totals.cycles}};
    return head;
  }

  std::string suites_text() const {
    const auto quoted = [](const std::string& name) { return Json(escape_bytes(name)).dump(); };
    std::string text;
    for (const model::Suite& suite : plan_.suites) {
      text += format("{}\n    {{\"file\":{},\"name\":{},\"tests\":[", text.empty() ? "" : ",", quoted(suite.path),
                     quoted(suite.name));
      for (const model::Test& test : suite.tests) {
        text += &test == suite.tests.data() ? "\n      " : ",\n      ";
        const auto finished = finished_tests_.find(test.number);
        text += finished != finished_tests_.end() ? finished->second : not_run_text(test);
      }
      text += "\n    ]}";
    }
    return text;
  }

  static std::string not_run_text(const model::Test& test) {
    Json object = test_json(test);
    object["verdict"] = verdict_names[not_run];
    return object.dump();
  }

  Path path_;
  model::RunIdentity identity_;
  const model::Plan& plan_;
  RerunCommand rerun_;
  MeasuredSource measured_;
  std::map<std::size_t, std::string> finished_tests_;
};

// Reading

class ResultsReader {
 public:
  explicit ResultsReader(const Path& path) : run_{path.string()} {}

  model::StoredRun read() {
    const ParsedJson document = parse();
    const Field root(document, run_.path);
    if (const std::uint64_t version = root["version"].number(1); version > format_version) {
      throw FileError(format("`{}` has format version {}, and this test65 reads up to {}: use a newer test65",
                             run_.path, version, format_version));
    }
    read_identity(root);
    run_.is_interrupted = root["interrupted"].flag();
    root["suites"].for_each([&](const Field& suite) {
      run_.plan.suites.push_back({suite["name"].text(), suite["file"].text()});
      suite["tests"].for_each([&](const Field& test) { read_test(test); });
    });
    if (const Field measured = root["measured"]; measured.is_present()) run_.measured = read_measured(measured);
    run_.link_results();
    return std::move(run_);
  }

 private:
  ParsedJson parse() const {
    const std::string text = read_text(run_.path);
    try {
      ParsedJson document = ParsedJson::parse(text);
      if (const auto name = document.find("format"); name != document.end() && *name == format_name) return document;
    } catch (const ParsedJson::parse_error& error) {
      if (error.byte > text.size()) throw FileError(format("`{}` is cut short: its JSON does not end", run_.path));
      if (trim(text).starts_with('{')) {
        const SourceFile file(run_.path, text);
        const auto at = static_cast<std::uint32_t>(error.byte - 1);
        throw FileError(format("{}: this is not valid JSON", Span{&file, at, at}.place()));
      }
    } catch (const ParsedJson::out_of_range&) {
      throw FileError(format("`{}` is damaged: it holds a number that is too large", run_.path));
    }
    throw FileError(format("`{}` is not a results file: `test65 --json FILE` writes one", run_.path));
  }

  void read_identity(const Field& root) {
    model::RunIdentity& identity = run_.identity;
    identity.test65_version = root["test65"].text();
    identity.shard.count = static_cast<std::uint32_t>(root["shard"]["count"].number(1, model::Shard::max_count));
    identity.shard.index = static_cast<std::uint32_t>(root["shard"]["index"].number(1, identity.shard.count));
    identity.test_count = root["test_count"].number();
    identity.fail_fast = root["fail_fast"].flag();
    for (const auto& [key, member] : fingerprint_keys) identity.fingerprints.*member = root["fingerprints"][key].text();
  }

  void read_test(const Field& field) {
    model::Test& test = run_.plan.suites.back().tests.emplace_back();
    test.id = field["id"].text();
    test.group = field["group"].text();
    test.ordinal = field["ordinal"].number(1);
    test.description = field["description"].text_if_any();
    if (field["file"].is_present()) test.span = keep({field["file"].text(), {field["line"].number(1), 1}});
    if (field["split"].flag()) test.shard = run_.identity.shard;
    test.number = field["number"].number();
    field["number"].require(test.number < run_.identity.test_count && !run_.entries.contains(test.number),
                            "below `test_count`, and no other test's");
    model::StoredRun::Entry& entry = run_.entries[test.number];
    if (field["verdict"].choice(verdict_names) == not_run) return;
    entry.result = read_result(field, !test.shard.is_whole());
    entry.result->seconds = field["seconds"].seconds();
    entry.rerun_command = field["rerun"].text_if_any();
  }

  TestResult read_result(const Field& field, bool is_split) {
    TestResult result;
    result.verdict = static_cast<Verdict>(field["verdict"].choice(std::span(verdict_names).first(not_run)));
    result.cycles = field["cycles"].number();
    field["sweeps"].for_each([&](const Field& sweep) { result.sweeps.push_back(read_sweep(sweep, is_split)); });
    result.ends_in_sweep = field["ends_in_sweep"].flag();
    field["failures"].for_each([&](const Field& failure) { result.failures.push_back(read_failure(failure)); });
    field["verdict"].require((result.verdict == Verdict::failed) == !result.failures.empty(),
                             "`failed` if there are failures, and only then");
    for (const auto& [key, member] : printed_keys) result.*member = field[key].text_if_any();
    return result;
  }

  model::SweepFigures read_sweep(const Field& field, bool is_split) {
    model::SweepFigures sweep{.is_sampled = field["sampled"].flag(), .all_inputs = field["all_inputs"].number()};
    const std::uint64_t inputs = field["inputs"].number(is_split ? 0 : 1);
    if (inputs == 0) {
      sweep.if_none_left = std::make_shared<TestResult>(read_result(field["if_none_left"], false));
      return sweep;
    }
    sweep.tally = {inputs, field["cycles_min"].number(), field["cycles_max"].number(), field["cycles_total"].number(),
                   field["slowest_input_number"].number()};
    sweep.slowest_input = field["slowest_input"].text();
    return sweep;
  }

  model::Failure read_failure(const Field& field) {
    model::Failure failure{.kind = static_cast<model::Failure::Kind>(field["kind"].choice(failure_kinds)),
                           .label = field["label"].text(),
                           .text = field["text"].text_if_any()};
    if (const Field source = field["source"]; source.is_present()) {
      Quotation quotation{.position = {source["line"].number(1), source["column"].number(1)}};
      for (const auto& [key, member] : quotation_keys) quotation.*member = source[key].text();
      failure.span = keep(quotation);
    }
    field["notes"].for_each([&](const Field& note) { failure.notes.push_back(note.text()); });
    return failure;
  }

  Span keep(const Quotation& quotation) { return restore(quotation, run_.plan.sources.emplace_back()); }

  model::StoredRun run_;
};

}  // namespace

std::unique_ptr<model::ResultSink> make_results_file(Path path, model::RunIdentity identity, const model::Plan& plan,
                                                     RerunCommand rerun, MeasuredSource measured) {
  return std::make_unique<ResultsWriter>(std::move(path), std::move(identity), plan, std::move(rerun),
                                         std::move(measured));
}

model::StoredRun read_results_file(const Path& path) { return ResultsReader(path).read(); }

}  // namespace test65::report
