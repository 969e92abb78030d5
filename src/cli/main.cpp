#include <cstdio>
#include <exception>

#include "cli/commands.h"
#include "report/console.h"

namespace test65::cli {
namespace {

int carry_out(Dialect dialect, const std::string& program_path, Command command) {
  if (auto* run = std::get_if<RunCommand>(&command)) return run_tests(dialect, program_path, std::move(*run));
  if (const auto* exec = std::get_if<ExecCommand>(&command)) return exec_program(*exec);
  if (const auto* mistake = std::get_if<Diagnostic>(&command)) return complain(dialect, *mistake);
  report::Console(stdout).write(std::get<Message>(command).text);
  return 0;
}

int main(const std::string& program_path, std::span<const std::string> arguments) {
  const Dialect dialect = dialect_of(program_path);
  try {
    const int status = carry_out(dialect, program_path, parse_command(dialect, arguments));
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw FileError("cannot write to standard output");
    return status;
  } catch (const std::bad_alloc&) {
    return complain(dialect, {.message = "out of memory"});
  } catch (const std::exception& error) {
    return complain(dialect, {.message = error.what()});
  }
}

}  // namespace
}  // namespace test65::cli

int main(int count, char** words) {
  if (count == 0) return 2;
  return test65::cli::main(words[0], std::vector<std::string>(words + 1, words + count));
}
