#include "base/format.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/engine_options.h"
#include "report/console.h"
#include "run/trace/trace_filter.h"

namespace test65::cli {
namespace {

/// "FIRST-LAST", "FIRST..LAST" or one address.
void add_range_option(Parser& parser, const std::string& name, std::vector<model::AddressRange>& ranges,
                      const std::string& help) {
  parser.option(name, "RANGE", help, [&parser, &ranges, name](std::string_view text) {
    const std::size_t separator = text.find_first_of("-.");
    const std::string_view rest = separator == std::string_view::npos
                                      ? text
                                      : text.substr(separator + (text.substr(separator).starts_with("..") ? 2 : 1));
    const auto first = static_cast<std::uint32_t>(Parser::parse_number(name, text.substr(0, separator), any_address));
    const auto last = static_cast<std::uint32_t>(Parser::parse_number(name, rest, any_address));
    if (last < first) parser.fail(format("{}: the range `{}` ends before it starts", name, text));
    ranges.push_back({first, last + 1});
  });
}

}  // namespace

int trace_command(Invocation& invocation) {
  Parser parser("test65 trace", "test65 trace FILE [OPTIONS]   Narrow a --trace-file, or standard input as -",
                "Several filters select the union. A RANGE is 0xC000-0xC0FF, or one address.\n\n"
                "Examples:\n"
                "  test65 trace run.trace --writes 0xFB-0xFD --context 3\n"
                "  test65 game.6502 --trace-file >(test65 trace - --calls)");
  run::TraceFilter filter;
  EngineOptions engine;
  parser.option("--routine", "NAME", "Instructions of this routine or label", [&](std::string name) {
    for (std::size_t at = 0; (at = name.find("::")) != std::string::npos;) name.replace(at, 2, ".");
    filter.routines.push_back(std::move(name));
  });
  add_range_option(parser, "--address", filter.addresses, "Instructions at these addresses");
  add_range_option(parser, "--writes", filter.writes, "What wrote to these addresses");
  parser.flag("--calls", filter.calls, "Calls, returns and mocks");
  parser.flag("--interrupts", filter.interrupts, "Interrupts, BRK and RTI");
  parser.flag("--io", filter.io, "Accesses to I/O and to the ports of a test");
  parser.flag("--faults", filter.faults, "Faults and failed assertions");
  parser.number("--context", "N", filter.context, {0, run::max_trace_context}, "Also N lines before and after each");
  engine.add_engine_to(parser, "");
  const std::vector<std::string> files = parser.parse(invocation.arguments);
  if (files.size() != 1) parser.fail("name one trace file, or - for standard input");

  LineReader input(files[0]);
  const report::Console out(stdout);
  std::string text;
  const std::uint64_t selected = run::filter_trace(input, filter, [&](std::string_view line) {
    text.assign(line).append(1, '\n');
    out.write(text);
  });
  if (selected == 0) invocation.complain({.trouble = Trouble::warning, .message = "no line of the trace is selected"});
  return 0;
}

}  // namespace test65::cli
