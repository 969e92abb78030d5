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

}  // namespace

std::string selection_options(const model::Selection& selection) {
  return repeated("--test", selection.ids) + repeated("--filter", selection.globs) +
         repeated("--filter-tag", selection.tags) + repeated("--exclude-tag", selection.excluded_tags);
}

std::string rerun_command(Dialect dialect, const std::string& program_path, const RunCommand& command,
                          const model::TestResult& result) {
  const std::string& path = result.suite->path;
  const bool looks_like_option = path.starts_with('-') || path == "run" || path == "exec";
  return format("{}{} {}{}", shell_word(program_path), dialect == Dialect::sim6502 ? " -s" : "",
                shell_word(looks_like_option ? "./" + path : path),
                command.run.shared_state ? " --shared-state" + selection_options(command.selection)
                                         : repeated("--test", {&result.test->id, 1}));
}

}  // namespace test65::cli
