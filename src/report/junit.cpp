#include "report/junit.h"

#include <pugixml.hpp>

#include "base/format.h"
#include "base/text.h"
#include "report/excerpt.h"

namespace test65::report {
namespace {

void set(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name) = printable(value).c_str();
}

void set_totals(pugi::xml_node node, const model::Totals& totals) {
  set(node, "tests", std::to_string(totals.passed + totals.failed + totals.skipped));
  set(node, "failures", std::to_string(totals.failed));
  set(node, "errors", "0");
  set(node, "skipped", std::to_string(totals.skipped));
}

/// With the id, it tells the test from others: its file, and its suite or group.
std::string class_name(const model::TestResult& result) {
  std::vector<std::string> parts = {result.suite->path};
  for (const std::string& part : {result.suite->name, result.test->group}) {
    if (!part.empty() && part != parts[0]) parts.push_back(part);
  }
  return join(parts, ": ");
}

struct TextWriter final : pugi::xml_writer {
  void write(const void* data, std::size_t size) override { text.append(static_cast<const char*>(data), size); }
  std::string text;
};

class JunitReport final : public model::ResultSink {
 public:
  explicit JunitReport(Path path) : path_(std::move(path)) {
    pugi::xml_node declaration = document_.append_child(pugi::node_declaration);
    set(declaration, "version", "1.0");
    set(declaration, "encoding", "UTF-8");
    root_ = document_.append_child("testsuites");
  }

  void begin_suite(const model::Suite& suite) override {
    suite_ = root_.append_child("testsuite");
    set(suite_, "name", suite.name.empty() ? suite.path : suite.name);
    set(suite_, "file", suite.path);
  }

  void add(const model::TestResult& result) override {
    pugi::xml_node test = suite_.append_child("testcase");
    set(test, "name", result.test->id);
    set(test, "classname", class_name(result));
    set(test, "time", format("{:.6f}", result.seconds));
    if (const Span& span = result.test->span; span.file != nullptr) {
      set(test, "file", span.file->path());
      set(test, "line", std::to_string(span.file->line_number(span.begin)));
    }
    if (result.verdict == model::Verdict::skipped) {
      test.append_child("skipped");
      return;
    }
    pugi::xml_node properties = test.append_child("properties");
    const auto add_property = [&](const char* name, const auto& value) {
      const pugi::xml_node property = properties.append_child("property");
      set(property, "name", name);
      set(property, "value", format("{}", value));
    };
    add_property("cycles", result.cycles);
    if (const model::Shard& shard = result.test->shard; !shard.is_whole())
      add_property("shard", format("{}/{}", shard.index, shard.count));
    if (!result.sweeps.empty()) {
      const model::SweepTally& sweep = result.sweeps.back().tally;
      add_property("inputs", sweep.inputs);
      add_property("cycles_min", sweep.least_cycles);
      add_property("cycles_max", sweep.most_cycles);
      add_property("cycles_total", sweep.total_cycles);
    }
    if (!result.failures.empty()) add_failure(test.append_child("failure"), result.failures);
    if (const std::string output = result.trace + result.output + result.unhandled; !output.empty()) {
      test.append_child("system-out").text() = printable(output).c_str();
    }
  }

  void end_suite(const model::Suite& /*suite*/, const model::Totals& totals) override { set_totals(suite_, totals); }

  void end_run(const model::Totals& totals) override {
    set_totals(root_, totals);
    TextWriter writer;
    document_.save(writer, "  ");
    write_whole_file(path_, writer.text);
  }

 private:
  static void add_failure(pugi::xml_node node, std::span<const model::Failure> failures) {
    const model::Failure& first = failures.front();
    set(node, "message", first.text.empty() ? summary(first) : format("{}: {}", first.text, summary(first)));
    set(node, "type", first.kind == model::Failure::Kind::assertion ? "assertion" : "fault");
    node.text() = render(failures, "", colourless()).c_str();
  }

  Path path_;
  pugi::xml_document document_;
  pugi::xml_node root_;
  pugi::xml_node suite_;
};

}  // namespace

std::unique_ptr<model::ResultSink> make_junit_report(Path path) {
  return std::make_unique<JunitReport>(std::move(path));
}

}  // namespace test65::report
