#include "base/format.h"
#include "cli/commands.h"
#include "cli/engine_options.h"
#include "cli/insight_options.h"
#include "cli/jit_reports.h"
#include "cli/trace_options.h"
#include "program/symbol_reader.h"
#include "report/console.h"
#include "run/exec/exec.h"

namespace test65::cli {

int exec_command(Invocation& invocation) {
  Parser parser("test65 exec", "test65 exec [OPTIONS] PROGRAM [ARG...]   Run a whole program, and exit with its status",
                "Examples:\n"
                "  test65 exec -c hello.sim         a program linked by cl65 -t sim6502\n"
                "  test65 exec --load-address 0 --start 0x400 --success 0x3469 image.bin");
  run::ExecOptions exec;
  EngineOptions engine;
  TraceOptions trace;
  InsightOptions insight;
  bool prints_cycles = false;
  parser.stop_at_first_argument();
  parser.flag("-c,--cycles", prints_cycles, "Print the cycle count last");
  parser.number("-x,--max-cycles", "N", exec.max_cycles, {0, INT64_MAX}, "Exit 126 after N cycles");
  parser.option("--allow-dir", "FOLDER", "Let the program open files here too",
                [&](const std::string& folder) { exec.allowed_folders.emplace_back(folder); });
  parser.choice("--cpu", exec.variant, processors, "The processor");
  parser.text("--format", "NAME", exec.format, "The image's format (default: by its content, or else prg)");
  parser.number("--load-address", "ADDR", exec.load_address, any_address, "Load raw bytes here");
  parser.number("--start", "ADDR", exec.start, any_address,
                "Start here (default: its entry, reset vector or first byte)");
  parser.number("--success", "ADDR", exec.success, any_address, "Exit 0 on reaching this address");
  trace.add_to(parser, "-t,--trace");
  insight.add_to(parser);
  parser.option("--symbols", "FILE", "Names and source lines for a trace file, coverage or a profile",
                [&](const std::string& path) { exec.symbols.add(program::read_symbol_file(path)); });
  engine.add_to(parser);
  exec.command = parser.parse(invocation.arguments);
  if (exec.command.empty()) parser.fail("name the program to run");
  engine.settle(parser);
  JitReports jit_reports(engine);
  exec.engine = jit_reports.settings();

  exec.measures = insight.detail();
  exec.tracing = trace.start();
  const run::ExecResult result = run::exec(exec);
  trace.finish();
  if (!result.problem.empty()) invocation.complain({.message = result.problem});
  // Standard output is the program's.
  if (const report::Console errors(stderr); result.measured) insight.write(*result.measured, &errors);
  if (prints_cycles) report::Console(stdout).write(format("{} cycles\n", result.cycles));
  jit_reports.finish(result.cycles);
  return result.status;
}

}  // namespace test65::cli
