#include "cli/options.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/format.h"
#include "base/text.h"

namespace test65::cli {
namespace {

template <typename Value, std::size_t count>
using Choices = std::array<std::pair<std::string_view, Value>, count>;

constexpr Choices<machine::EngineKind, 3> engines = {{{"auto", machine::EngineKind::automatic},
                                                      {"interp", machine::EngineKind::interpreter},
                                                      {"jit", machine::EngineKind::jit}}};

constexpr Choices<cpu::Variant, 7> processors = {{{"6502", cpu::Variant::nmos},
                                                  {"6510", cpu::Variant::nmos},
                                                  {"2a03", cpu::Variant::ricoh_2a03},
                                                  {"65c02", cpu::Variant::wdc_65c02},
                                                  {"wdc65c02", cpu::Variant::wdc_65c02},
                                                  {"r65c02", cpu::Variant::rockwell_65c02},
                                                  {"65sc02", cpu::Variant::synertek_65sc02}}};

constexpr std::int64_t max_threads = 1024;

/// CLI11, with the kinds of option that test65 has.
class Parser {
 public:
  Parser(std::string name, std::string description) : app_(std::move(description), std::move(name)) {
    app_.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    app_.allow_extras();
    app_.get_formatter()->column_width(28);
    flag("--version", wants_version_, "Print the version and exit");
  }

  CLI::App& app() { return app_; }

  CLI::Option* flag(const std::string& names, bool& target, const std::string& help) {
    return app_.add_flag(names, target, help);
  }

  /// Calls `take` with each value given. It throws CLI::ValidationError for a bad one.
  CLI::Option* option(const std::string& names, const std::string& type, const std::string& help,
                      std::function<void(const std::string&)> take) {
    const auto take_all = [take = std::move(take)](const CLI::results_t& values) {
      std::ranges::for_each(values, take);
      return true;
    };
    return app_.add_option(names, take_all, help)->type_name(type)->take_all();
  }

  CLI::Option* text(const std::string& names, const std::string& type, std::string& target, const std::string& help) {
    return option(names, type, help, [&target](const std::string& value) { target = value; });
  }

  template <typename Target>
  void number(const std::string& names, const std::string& type, Target& target, std::int64_t greatest,
              const std::string& help) {
    option(names, type, help, [&target, names, greatest](std::string_view value) {
      const std::size_t prefix = value.starts_with('$') ? 1 : to_lower(value).starts_with("0x") ? 2 : 0;
      const std::optional<std::int64_t> parsed = parse_digits(value.substr(prefix), prefix > 0 ? 16 : 10);
      if (!parsed || *parsed > greatest) {
        throw CLI::ValidationError(
            names, format("`{}` is not a number from 0 to {} (hex starts with 0x or $)", value, greatest));
      }
      target = static_cast<std::remove_cvref_t<decltype(*std::optional(target))>>(*parsed);
    });
  }

  template <typename Target, typename Value, std::size_t count>
  void choice(const std::string& name, Target& target, const Choices<Value, count>& choices, const std::string& help) {
    std::vector<std::string> names;
    for (const auto& [choice_name, value] : choices) names.emplace_back(choice_name);
    const std::string listed = join(names, ", ");
    option(name, "NAME", help + ": " + listed, [&target, &choices, name, listed](const std::string& value) {
      const auto* found = std::ranges::find(choices, to_lower(value), &std::pair<std::string_view, Value>::first);
      if (found == choices.end()) throw CLI::ValidationError(name, format("`{}` is not one of {}", value, listed));
      target = found->second;
    });
  }

  /// Absent if the command is to be carried out. Arguments that are not options go to `positional`.
  std::optional<Command> parse(std::span<const std::string> arguments, std::vector<std::string>& positional) {
    const auto options_end = std::ranges::find(arguments, "--");
    try {
      app_.parse(std::vector<std::string>(std::make_reverse_iterator(options_end), arguments.rend()));
    } catch (const CLI::CallForHelp&) {
      return Message{app_.help()};
    } catch (const CLI::ParseError& error) {
      return usage_error(error.what());
    }
    if (wants_version_) return Message{"test65 " TEST65_VERSION "\n"};
    positional = app_.remaining();
    for (const std::string& argument : positional) {
      if (argument.size() > 1 && argument[0] == '-') return unknown_option(argument);
      if (app_.get_prefix_command()) break;
    }
    // After a program's name, a `--` is that program's argument.
    const bool keeps_separator = options_end == arguments.end() || (app_.get_prefix_command() && !positional.empty());
    positional.insert(positional.end(), options_end + (keeps_separator ? 0 : 1), arguments.end());
    return std::nullopt;
  }

  Diagnostic usage_error(std::string message, std::string help = "") const {
    return {.trouble = Trouble::usage,
            .message = std::move(message),
            .help = help.empty() ? format("`{} --help` lists the options", app_.get_name()) : std::move(help)};
  }

 private:
  Diagnostic unknown_option(std::string_view argument) const {
    const std::string_view typed = argument.substr(0, argument.find('='));
    NearestName nearest(typed);
    for (const CLI::Option* known : app_.get_options()) {
      for (const std::string& name : known->get_lnames()) nearest.offer("--" + name);
    }
    return usage_error(format("unknown option `{}`", typed),
                       nearest.best().empty() ? "" : format("did you mean `{}`?", nearest.best()));
  }

  CLI::App app_;
  bool wants_version_ = false;
};

void add_engine_option(Parser& parser, machine::EngineSettings& engine) {
  parser.choice("--engine", engine.kind, engines, "How code runs");
}

void add_run_options(Parser& parser, RunCommand& command) {
  // An empty value, as an unset variable in a Makefile gives, selects nothing less.
  const auto add_one = [](std::vector<std::string>& list) {
    return [&list](const std::string& value) {
      if (!value.empty()) list.push_back(value);
    };
  };
  const auto add_each = [](std::vector<std::string>& list) {
    return [&list](const std::string& value) { std::ranges::move(split_list(value, ','), std::back_inserter(list)); };
  };
  model::Selection& selection = command.selection;
  parser.option("--test", "ID", "Run the test with this id", add_one(selection.ids));
  parser.option("--filter", "GLOB", "Run the tests whose ids match (* and ?)", add_one(selection.globs));
  parser.option("--filter-tag", "A,B", "Run the tests that have one of these tags", add_each(selection.tags));
  parser.option("--exclude-tag", "A,B", "Leave out the tests that have one of these tags",
                add_each(selection.excluded_tags));
  parser.flag("--list", command.list, "Print the selected ids and run nothing");
  parser.flag("-q,--quiet", command.quiet, "Print only failures and the totals");
  parser.flag("-t,--trace", command.trace, "Print every instruction");
  parser.flag("-d,--debug", command.debug, "Print what each suite loads, and where");
  parser.text("--junit", "FILE", command.junit_path, "Write a JUnit XML report");
  parser.flag("--fail-fast", command.run.fail_fast, "Stop at the first failure");
  parser.flag("--shared-state", command.run.shared_state, "Run each suite's tests in order on one machine");
  parser.number("-j,--jobs", "N", command.run.threads, max_threads, "Threads (default: one for each core)");
  add_engine_option(parser, command.run.engine);
  parser.text("--backend", "NAME", command.backend, "Where tests run: sim");
}

Command parse_run(std::span<const std::string> arguments) {
  RunCommand command;
  Parser parser("test65",
                "test65 [run] [OPTIONS] [PATH...]   Run the tests in these files and folders\n"
                "test65 exec [OPTIONS] PROGRAM      Run a whole program\n");
  parser.app().footer(
      "Examples:\n"
      "  test65                           every *.6502 and *.suite below this folder\n"
      "  test65 math.6502 --test carry    one test\n"
      "  test65 tests -q --junit out.xml  in CI\n\n"
      "Exit status: 0 all passed, 1 a test failed, 2 bad input or usage.");
  add_run_options(parser, command);
  if (std::optional<Command> instead = parser.parse(arguments, command.paths)) return *instead;
  if (command.paths.empty()) command.paths = {"."};
  return command;
}

Command parse_sim6502(std::span<const std::string> arguments) {
  RunCommand command;
  Parser parser("sim6502", "test65, with the command line of sim6502\n");
  parser.option("-s,--suitefile", "FILE", "The suite to run",
                [&](const std::string& path) { command.paths.push_back(path); });
  add_run_options(parser, command);
  // They belong to other back ends, and sim6502 too ignores them on `sim`.
  parser.app().add_flag("--launch-vice")->group("");
  parser
      .option(
          "--vice-host,--vice-port,--vice-timeout,--vice-warp,--novavm-host,--novavm-port,--novavm-timeout,"
          "--u64sim-fs-root,--u64sim-uci-latency,--u64sim-mount,--u64-host,--u64-port,--u64-timeout,--u64-command-"
          "budget",
          "", "", [](const std::string&) {})
      ->group("");
  std::vector<std::string> stray;
  if (std::optional<Command> instead = parser.parse(arguments, stray)) return *instead;
  for (const std::string& argument : stray) {
    if (!(argument.ends_with(".6502") || argument.ends_with(".suite")) || !path_exists(argument)) continue;
    return parser.usage_error(format("`{}` would not be run: sim6502 takes one suite, after -s", argument),
                              "`test65 FILE...` runs several");
  }
  if (command.paths.size() != 1) return parser.usage_error("name one suite file with -s");
  return command;
}

Command parse_exec(std::span<const std::string> arguments) {
  ExecCommand command;
  run::ExecOptions& exec = command.exec;
  Parser parser("test65 exec",
                "test65 exec [OPTIONS] PROGRAM [ARG...]   Run a whole program, and exit with its status\n");
  parser.app().prefix_command();
  parser.app().footer(
      "Examples:\n"
      "  test65 exec -c hello.sim         a program linked by cl65 -t sim6502\n"
      "  test65 exec --load-address 0 --start 0x400 --success 0x3469 image.bin");
  parser.flag("-c,--cycles", command.prints_cycles, "Print the cycle count last");
  parser.number("-x,--max-cycles", "N", exec.max_cycles, std::numeric_limits<std::int64_t>::max(),
                "Exit 126 after N cycles");
  parser.option("--allow-dir", "FOLDER", "Let the program open files here too",
                [&](const std::string& folder) { exec.allowed_folders.emplace_back(folder); });
  parser.choice("--cpu", exec.variant, processors, "The processor");
  parser.number("--load-address", "ADDR", exec.load_address, 0xFFFF, "Load raw bytes here (default: it is a PRG)");
  parser.number("--start", "ADDR", exec.start, 0xFFFF, "Start here (default: its reset vector, or first byte)");
  parser.number("--success", "ADDR", exec.success, 0xFFFF, "Exit 0 on reaching this address");
  add_engine_option(parser, exec.engine);
  if (std::optional<Command> instead = parser.parse(arguments, exec.command)) return *instead;
  if (exec.command.empty()) return parser.usage_error("name the program to run");
  return command;
}

}  // namespace

Dialect dialect_of(const std::string& program_path) {
  const std::string name = to_lower(Path(program_path).stem().string());
  return name == "sim6502" || name == "sim6502testrunner" ? Dialect::sim6502 : Dialect::test65;
}

Command parse_command(Dialect dialect, std::span<const std::string> arguments) {
  if (dialect == Dialect::sim6502) return parse_sim6502(arguments);
  const std::string_view first = arguments.empty() ? std::string_view() : arguments.front();
  if (first == "exec") return parse_exec(arguments.subspan(1));
  return parse_run(arguments.subspan(first == "run" ? 1 : 0));
}

}  // namespace test65::cli
