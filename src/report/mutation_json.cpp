#include <nlohmann/json.hpp>

#include "base/format.h"
#include "base/text.h"
#include "report/mutation.h"

namespace test65::report {
namespace {

using nlohmann::json;

/// In the order of MutantStatus.
constexpr std::array status_names = {"Killed", "Timeout", "Survived", "NoCoverage", "Ignored"};

/// The schema needs a source for each mutant, so this stands in where there is none.
class Listing {
 public:
  static constexpr const char* name = "(disassembly)";

  /// The number and text of the mutant's line.
  std::pair<std::size_t, std::string_view> line_for(const model::Mutant& mutant) {
    std::string line = format("{:04X}  {:<24} {}", mutant.address, code_name(mutant), mutant.before);
    if (lines_.empty() || lines_.back() != line) lines_.push_back(std::move(line));
    return {lines_.size(), lines_.back()};
  }
  std::string text() const { return join(lines_, "\n") + "\n"; }

 private:
  std::vector<std::string> lines_;
};

json location_of(std::size_t line, std::string_view text) {
  const std::size_t indent = std::min(text.find_first_not_of(" \t"), text.size());
  return {{"start", {{"line", line}, {"column", indent + 1}}},
          {"end", {{"line", line}, {"column", count_characters(text) + 1}}}};
}

json entry_for(const model::Mutant& mutant, std::size_t number, json location) {
  json entry = {{"id", std::to_string(number)},
                {"mutatorName", mutant.operator_name},
                {"description", format("{}: {} -> {}", code_name(mutant), mutant.before, mutant.after)},
                {"replacement", mutant.after},
                {"location", std::move(location)},
                {"status", status_names[static_cast<std::size_t>(mutant.status)]}};
  if (mutant.is_caught()) entry["killedBy"].push_back(std::to_string(mutant.killing_test));
  if (mutant.status == model::MutantStatus::equivalent) entry["statusReason"] = "It provably changes nothing.";
  return entry;
}

}  // namespace

std::string mutation_json(const model::MutationResults& results, std::string_view version) {
  json report = {{"schemaVersion", "2"},
                 {"thresholds", {{"high", 80}, {"low", 60}}},
                 {"framework", {{"name", "test65"}, {"version", version}}},
                 {"files", json::object()}};
  const MutantLines lines(results);
  Listing listing;
  std::size_t number = 0;
  for (const model::Mutant& mutant : results.mutants) {
    const std::optional<std::string_view> source = lines.line_of(mutant);
    const auto [line, text] = source ? std::pair(std::size_t{mutant.line}, *source) : listing.line_for(mutant);
    report["files"][source ? mutant.file : Listing::name]["mutants"].push_back(
        entry_for(mutant, number++, location_of(line, text)));
  }
  for (const auto& [name, file] : report["files"].items()) {
    file["language"] = name.ends_with(".c") || name.ends_with(".h") ? "c" : "asm6502";
    file["source"] = name == Listing::name ? listing.text() : results.sources.at(name);
  }
  number = 0;
  for (const auto& [file, name] : results.tests)
    report["testFiles"][file]["tests"].push_back({{"id", std::to_string(number++)}, {"name", name}});
  return report.dump(1, ' ', false, json::error_handler_t::replace) + "\n";
}

}  // namespace test65::report
