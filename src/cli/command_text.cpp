#include "cli/command_text.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"

namespace test65::cli {
namespace {

/// One word for a POSIX shell. Double quotes, where they are safe, also suit Windows.
std::string shell_word(std::string_view word) {
  const auto is_safe = [](char c) {
    return is_name_part(c) || std::string_view("-./+,:@").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_safe)) return std::string(word);
  if (word.find_first_of("\"$`\\!") == std::string_view::npos) return format("\"{}\"", word);
  std::string text = "'";
  for (const char c : word) text += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return text + "'";
}

std::string repeated(std::string_view option, std::span<const std::string> values) {
  std::string text;
  for (const std::string& value : values)
    text += format(" {}{}{}", option, value.starts_with('-') ? '=' : ' ', shell_word(value));
  return text;
}

std::string one(std::string_view option, const std::string& value) { return repeated(option, {&value, 1}); }

std::string if_given(std::string_view option, const std::optional<Path>& path) {
  return path ? one(option, path->string()) : "";
}

/// After a blank, and so that it cannot be taken for an option or a command.
std::string path_argument(const std::string& path) {
  const bool is_ambiguous = path.starts_with('-') || std::ranges::all_of(path, is_name_part);
  return " " + shell_word(is_ambiguous ? "./" + path : path);
}

/// Those that can change a verdict.
std::string check_options(const RunCommand& command) {
  std::vector<std::string> names;
  for (std::size_t check = 0; check < formats::check_names.size(); ++check) {
    if (command.reading.checks[check]) names.emplace_back(formats::check_names[check]);
  }
  return (names.empty() ? "" : one("--check", join(names, ","))) +
         (command.ram_fill.empty() ? "" : one("--ram-fill", command.ram_fill)) +
         if_given("--baseline", command.baselines.compared_path);
}

}  // namespace

std::string selection_options(const model::Selection& selection) {
  return repeated("--test", selection.ids) + repeated("--filter", selection.globs) +
         repeated("--filter-tag", selection.tags) + repeated("--exclude-tag", selection.excluded_tags) +
         (selection.full_id.empty() ? "" : one("--id", selection.full_id));
}

Diagnostic nothing_selected(const Invocation& invocation, const RunCommand& command) {
  const bool is_filtered = !command.reading.selection.is_everything();
  // Real scripts pass one filter to sim6502 for each file in turn.
  return {.trouble = invocation.dialect == Dialect::sim6502 ? Trouble::warning : Trouble::input,
          .message = is_filtered ? "no test matches" + selection_options(command.reading.selection)
                                 : format("there are no tests in {}", join(command.paths, ", ")),
          .help = is_filtered ? "`--list` without a filter prints the ids" : ""};
}

std::string rerun_command(const Invocation& invocation, const RunCommand& command, const model::TestResult& result) {
  const formats::ReadingOptions& reading = command.reading;
  const std::string program = shell_word(invocation.program);
  const std::string file = path_argument(result.suite->path) + check_options(command);
  const std::string id = result.test->full_id();
  const std::string files = if_given("--symbols", reading.symbols) + if_given("--image", reading.image) +
                            (reading.uses_mapper ? " --mapper" : "");
  switch (invocation.dialect) {
    case Dialect::procedure_tester:
      return program + path_argument(reading.image.value().string()) + path_argument(reading.symbols.value().string()) +
             file;
    case Dialect::scenario_tester:
      return format("{} -t{}{}{}{}", program, file, files,
                    reading.cycle_limit ? format(" --timeout {}", *reading.cycle_limit) : "", one("--id", id));
    default:
      const bool shares_state = command.run.shared_state && result.suite->can_share_state;
      return format("{}{}{}{}{}", program, invocation.dialect == Dialect::sim6502 ? " -s" : "", file, files,
                    shares_state ? " --shared-state" + selection_options(reading.selection) : one("--test", id));
  }
}

}  // namespace test65::cli
