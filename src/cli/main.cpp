#include <cstdio>
#include <exception>

#include "cli/commands.h"
#include "cli/parser.h"
#include "cli/signals.h"
#include "jit/verifier.h"
#include "report/console.h"

namespace test65::cli {
namespace {

using Command = int (*)(Invocation&);
constexpr Choices<Command, 7> commands = {{{"run", run_command},
                                           {"merge", merge_command},
                                           {"mutate", mutate_command},
                                           {"exec", exec_command},
                                           {"diff", diff_command},
                                           {"trace", trace_command},
                                           {"symbols", symbols_command}}};

int carry_out(Invocation& invocation) {
  Command command = run_command;
  for (const auto& [name, named] : commands) {
    if (invocation.dialect != Dialect::test65 || invocation.arguments.empty() || invocation.arguments[0] != name)
      continue;
    command = named;
    invocation.arguments = invocation.arguments.subspan(1);
    break;
  }
  try {
    return command(invocation);
  } catch (const Message& message) {
    report::Console(stdout).write(message.text);
    return 0;
  }
}

int main(Invocation invocation) {
  try {
    const int status = carry_out(invocation);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw FileError("cannot write to standard output");
    return status;
  } catch (const Diagnostic& mistake) {
    return invocation.complain(mistake);
  } catch (const jit::Mismatch& mismatch) {
    invocation.complain({.message = mismatch.what(), .help = "this is a bug in test65; `--engine interp` avoids it"});
    return 1;
  } catch (const UnavailableFile& error) {
    // To sim6502, that status means its suite file.
    return invocation.complain(
        {invocation.dialect == Dialect::sim6502 ? Trouble::input : Trouble::unreadable_file, {}, error.what()});
  } catch (const std::bad_alloc&) {
    return invocation.complain({.message = "out of memory"});
  } catch (const std::exception& error) {
    return invocation.complain({.message = error.what()});
  }
}

}  // namespace
}  // namespace test65::cli

int main(int count, char** words) {
  if (count == 0) return 2;
  const std::vector<std::string> arguments(words + 1, words + count);
  const int status = test65::cli::main({words[0], arguments});
  test65::cli::pass_on_signal();
  return status;
}
