#include "report/mutation.h"

#include <span>

#include "base/format.h"
#include "base/text.h"

namespace test65::report {
namespace {

using model::Mutant;
using Status = model::MutantStatus;

bool is_same_instruction(const Mutant& one, const Mutant& other) {
  return one.address == other.address && one.bank == other.bank && one.symbol == other.symbol;
}

std::string place_of(const Mutant& mutant, const Console& console) {
  if (mutant.file.empty()) return console.styled(Style::bold, code_name(mutant));
  return format("{}  {}", console.styled(Style::bold, format("{}:{}", mutant.file, mutant.line)),
                printable(code_name(mutant)));
}

/// A line for each stretch of a routine.
std::string unreached_lines(std::span<const Mutant> mutants, const Console& console) {
  std::string text;
  for (std::size_t next = 0; next < mutants.size();) {
    const Mutant& first = mutants[next];
    std::size_t instructions = 0;
    std::size_t count = 0;
    for (const Mutant* last = nullptr; next < mutants.size() && mutants[next].symbol == first.symbol;) {
      const Mutant& mutant = mutants[next++];
      if (mutant.status == Status::equivalent && last != nullptr) continue;
      if (mutant.status != Status::not_reached) break;
      if (last == nullptr || !is_same_instruction(*last, mutant)) ++instructions;
      last = &mutant;
      ++count;
    }
    if (count == 0) continue;
    text += format("  {}  {}, {}\n", place_of(first, console), counted(instructions, "instruction"),
                   counted(count, "mutant"));
  }
  return text;
}

std::string survivor_lines(const model::MutationResults& results, const Console& console) {
  const MutantLines lines(results);
  std::string text;
  const Mutant* last = nullptr;
  for (const Mutant& mutant : results.mutants) {
    if (mutant.status != Status::survived) continue;
    if (last == nullptr || !is_same_instruction(*last, mutant)) {
      const std::string_view source = trim(lines.line_of(mutant).value_or(""));
      text += format("  {}{}{}\n", place_of(mutant, console), source.empty() ? "" : "  ",
                     console.styled(Style::margin, source));
    }
    text += format("      {:<11} -> {:<11}  {}\n", mutant.before, mutant.after, mutant.operator_name);
    last = &mutant;
  }
  return text;
}

std::string summary(const model::MutationResults& results, const Console& console) {
  std::string text;
  if (results.library_instructions > 0) {
    text += format("Left out {} with no source on disk; --routine takes them in.\n",
                   counted(results.library_instructions, "instruction"));
  }
  if (const std::size_t count = results.count(Status::equivalent); count > 0)
    text +=
        format("Left out {} that provably {} nothing.\n", counted(count, "mutant"), count == 1 ? "changes" : "change");
  if (results.untried > 0) text += format("Interrupted, with {} not tried.\n", counted(results.untried, "mutant"));
  const std::size_t timed_out = results.count(Status::timed_out);
  const std::string line =
      format("Score {}: {} of {} caught{}, {} survived, {} not reached", score_text(results),
             with_commas(results.caught()), counted(results.scored(), "mutant"),
             timed_out > 0 ? format(" ({} by the cycle limit)", with_commas(timed_out)) : "",
             with_commas(results.count(Status::survived)), with_commas(results.count(Status::not_reached)));
  const bool is_perfect = results.caught() == results.scored() && results.untried == 0;
  return text + console.styled(is_perfect ? Style::good : Style::caution, line) + "\n";
}

}  // namespace

std::string mutation_text(const model::MutationResults& results, bool quiet, const Console& console) {
  const auto section = [&](std::string_view heading, const std::string& lines) {
    return lines.empty() || quiet ? "" : format("{}\n{}\n", console.styled(Style::bad, heading), lines);
  };
  return section("Not reached by any test:", unreached_lines(results.mutants, console)) +
         section("Survived:", survivor_lines(results, console)) + summary(results, console);
}

std::string score_text(const model::MutationResults& results) {
  const std::size_t tenths = 1000 * results.caught() / std::max<std::size_t>(results.scored(), 1);
  return format("{}.{}%", tenths / 10, tenths % 10);
}

std::string code_name(const Mutant& mutant) {
  if (!mutant.symbol.empty()) return mutant.offset == 0 ? mutant.symbol : format("{}+{}", mutant.symbol, mutant.offset);
  return hex_address(mutant.address) + (mutant.bank == 0 ? "" : format(" in ROM page {}", mutant.bank - 1));
}

MutantLines::MutantLines(const model::MutationResults& results) {
  for (const auto& [file, text] : results.sources) {
    for (std::string_view rest = text; !rest.empty();) lines_[file].push_back(take_until(rest, '\n'));
  }
}

std::optional<std::string_view> MutantLines::line_of(const Mutant& mutant) const {
  const auto found = lines_.find(mutant.file);
  if (found == lines_.end() || mutant.line == 0 || mutant.line > found->second.size()) return std::nullopt;
  const std::string_view line = found->second[mutant.line - 1];
  return line.substr(0, line.find('\r'));
}

}  // namespace test65::report
