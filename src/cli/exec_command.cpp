#include "base/format.h"
#include "cli/commands.h"
#include "report/console.h"

namespace test65::cli {

int exec_program(const ExecCommand& command) {
  if (const auto problem = check_engine(command.exec.engine)) return complain(Dialect::test65, *problem);
  const run::ExecResult result = run::exec(command.exec);
  if (!result.problem.empty()) complain(Dialect::test65, {.message = result.problem});
  if (command.prints_cycles) report::Console(stdout).write(format("{} cycles\n", result.cycles));
  return result.status;
}

}  // namespace test65::cli
