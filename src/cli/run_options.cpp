#include "cli/run_options.h"

#include <random>

#include "base/format.h"
#include "base/text.h"

namespace test65::cli {
namespace {

constexpr std::int64_t max_threads = 1024;

/// An empty value, as an unset variable in a Makefile gives, adds nothing.
auto add_one_to(std::vector<std::string>& list) {
  return [&list](const std::string& value) {
    if (!value.empty()) list.push_back(value);
  };
}

auto add_each_to(std::vector<std::string>& list) {
  return [&list](const std::string& value) { std::ranges::move(split_list(value, ','), std::back_inserter(list)); };
}

Bytes ram_filled_with(std::string_view fill) {
  if (fill != "random" && !fill.starts_with("random:")) {
    return Bytes(cpu::address_count, static_cast<std::uint8_t>(Parser::parse_number("--ram-fill", fill, {0, 0xFF})));
  }
  take_until(fill, ':');
  // Without a seed it is still the same each time, so that a failure can be repeated.
  std::mt19937_64 random(
      static_cast<std::uint64_t>(fill.empty() ? 1 : Parser::parse_number("--ram-fill", fill, {0, INT64_MAX})));
  Bytes ram(cpu::address_count);
  for (std::uint8_t& byte : ram) byte = static_cast<std::uint8_t>(random());
  return ram;
}

/// Those that mean the same under every name.
void add_common_options(Parser& parser, RunCommand& command) {
  model::Selection& selection = command.reading.selection;
  parser.option("--filter", "GLOB", "Run the tests whose ids match (* and ?)", add_one_to(selection.globs));
  parser.option("--filter-tag", "A,B", "Run the tests that have one of these tags", add_each_to(selection.tags));
  parser.option("--exclude-tag", "A,B", "Leave out the tests that have one of these tags",
                add_each_to(selection.excluded_tags));
  parser.flag("--list", command.lists_ids, "Print the selected ids and run nothing");
  parser.text("--symbols", "FILE", command.reading.symbols, "The debug file, for scenarios and procedures");
  parser.text("--image", "FILE", command.reading.image, "Their image, in place of the one that it names");
  parser.flag("--mapper", command.reading.uses_mapper, "Give their NES image its mapper, in place of fixed banks");
  parser.option("--check", "A,B", "Turn on these memory checks for every test",
                [&](const std::string& names) { command.reading.checks |= formats::parse_checks(names); });
  parser.flag("--strict-mmio", command.strict_mmio, "The same as --check mmio");
  parser.flag("--unhandled-report", command.reading.lists_unhandled_io,
              "List accesses to I/O that a test does not name");
  parser.option("--ram-fill", "FILL", "Start RAM as a BYTE, random or random:SEED", [&](const std::string& fill) {
    command.run.sim.ram_fill = ram_filled_with(fill);
    command.ram_fill = fill;
  });
  command.reports.add_to(parser);
  command.sharding.add_to(parser);
  parser.flag("--fail-fast", command.run.fail_fast, "Stop at the first failure");
  parser.flag("--shared-state", command.run.shared_state, "Run each suite's tests in order on one machine");
  parser.number("-j,--jobs", "N", command.run.threads, {0, max_threads}, "Threads (default: one for each core)");
  command.engine.add_to(parser);
}

void settle_common_options(const Parser& parser, RunCommand& command) {
  command.engine.settle(parser);
  command.sharding.settle(parser);
  if (command.strict_mmio) command.reading.checks.set(formats::check_mmio);
  // Which shard a test is in depends on its statements.
  command.reading.names_only = command.lists_ids && command.sharding.shard.is_whole();
}

/// Those that test65 has in common with sim6502.
void add_suite_options(Parser& parser, RunCommand& command) {
  parser.option("--test", "ID", "Run the test with this id", add_one_to(command.reading.selection.ids));
  add_common_options(parser, command);
  command.insight.add_to(parser);
  parser.flag("-q,--quiet", command.quiet, "Print only failures and the totals");
  command.trace.add_to(parser, "-t,--trace");
  parser.flag("-d,--debug", command.debug, "Print what each suite loads, and where");
}

void parse_own(std::span<const std::string> arguments, RunCommand& command) {
  Parser parser("test65",
                "test65 [run] [OPTIONS] [PATH...]   Run the tests in these files and folders\n"
                "test65 merge RESULT.json...        Join the results of shards\n"
                "test65 exec [OPTIONS] PROGRAM      Run a whole program\n"
                "test65 trace FILE [OPTIONS]        Narrow a trace file\n"
                "test65 symbols FILE [NAME...]      Show what a symbol file says\n"
                "test65 diff replay|record ...      Compare with another simulator",
                "Examples:\n"
                "  test65                           every test file below this folder\n"
                "  test65 math.6502 --test carry    one test\n"
                "  test65 tests --symbols game.dbg  with JSON scenarios or text procedures\n\n"
                "Exit status: 0 all passed, 1 a test failed, 2 bad input or usage.");
  add_suite_options(parser, command);
  command.paths = parser.parse(arguments);
  if (command.paths.empty()) command.paths = {"."};
  settle_common_options(parser, command);
}

void parse_sim6502(std::span<const std::string> arguments, RunCommand& command) {
  Parser parser("sim6502", "sim6502 -s FILE [OPTIONS]   test65, with the command line of sim6502");
  parser.option("-s,--suitefile", "FILE", "The suite to run", add_one_to(command.paths));
  add_suite_options(parser, command);
  // They belong to other back ends, and sim6502 too ignores them on `sim`.
  bool launches_vice = false;
  parser.flag("--launch-vice", launches_vice, "");
  parser.option(
      "--vice-host,--vice-port,--vice-timeout,--vice-warp,--novavm-host,--novavm-port,--novavm-timeout,"
      "--u64sim-fs-root,--u64sim-uci-latency,--u64sim-mount,--u64-host,--u64-port,--u64-timeout,--u64-command-budget",
      "", "", [](const std::string&) {});
  for (const std::string& stray : parser.parse(arguments)) {
    if (!(stray.ends_with(".6502") || stray.ends_with(".suite")) || !path_exists(stray)) continue;
    parser.fail(format("`{}` would not be run: sim6502 takes one suite, after -s", stray),
                "`test65 FILE...` runs several");
  }
  if (command.paths.size() != 1) parser.fail("name one suite file with -s");
  command.reading.format = formats::Format::suite;
  settle_common_options(parser, command);
}

void parse_tester(Invocation& invocation, RunCommand& command) {
  Parser parser("6502_tester",
                "6502_tester -t FILE [OPTIONS]             Run a JSON scenario or project\n"
                "6502_tester IMAGE SYMBOLS TEST [OPTIONS]  Run a text procedure");
  formats::ReadingOptions& reading = command.reading;
  report::Quiet& quiet = command.quiet_parts;
  std::string scenario;
  parser.text("-t,--test", "FILE", scenario, "The scenario or project");
  parser.text("-d,--debug", "FILE", reading.symbols, "The debug file, unless the config names one");
  parser.text("-i,--id", "ID", reading.selection.full_id, "Run the tests with this full id");
  parser.number("--timeout", "N", reading.cycle_limit, {1, INT64_MAX}, "The cycle limit, unless the config sets one");
  parser.text("-c,--coverage", "FILE", command.coverage_path, "The LCOV file to append to");
  parser.text("-s,--segment", "A:B", command.covered_segments, "The segments to cover");
  parser.flag("--quiet-ok", quiet.passes, "Hide passes and skips");
  parser.flag("--quiet-fail", quiet.failures, "Hide failures");
  parser.flag("--quiet-summary", quiet.summary, "Hide the summary");
  parser.flag("-q,--quiet", command.quiet, "Hide all three");
  command.insight.add_profile_to(parser);
  command.trace.add_to(parser, "--trace");
  add_common_options(parser, command);

  const std::vector<std::string> files = parser.parse(invocation.arguments);
  if (command.quiet) quiet = {true, true, true};
  quiet.summary = quiet.summary || !reading.selection.full_id.empty() || !files.empty();
  if (files.empty()) {
    if (scenario.empty()) parser.fail("name a scenario with -t, or give IMAGE SYMBOLS TEST");
    command.paths = {scenario};
    reading.format = formats::Format::json;
    reading.sorts_ids = true;
  } else {
    invocation.dialect = Dialect::procedure_tester;
    if (files.size() != 3 || !scenario.empty())
      parser.fail("a text procedure takes three arguments, IMAGE SYMBOLS TEST, and no -t");
    reading.image = files[0];
    reading.symbols = files[1];
    command.paths = {files[2]};
    reading.format = formats::Format::text;
  }
  settle_common_options(parser, command);
}

}  // namespace

RunCommand parse_run_command(Invocation& invocation) {
  RunCommand command;
  if (invocation.dialect == Dialect::test65) {
    parse_own(invocation.arguments, command);
  } else if (invocation.dialect == Dialect::sim6502) {
    parse_sim6502(invocation.arguments, command);
  } else {
    parse_tester(invocation, command);
  }
  return command;
}

}  // namespace test65::cli
