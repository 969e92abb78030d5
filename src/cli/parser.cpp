#include "cli/parser.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/format.h"
#include "base/text.h"

namespace test65::cli {
namespace {

/// Prints the usage as it was given, in place of CLI11's own.
class Help final : public CLI::Formatter {
 public:
  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override { return ""; }
};

}  // namespace

std::string_view test65_version() { return TEST65_VERSION; }

Parser::Parser(const std::string& name, const std::string& usage, const std::string& footer)
    : app_(std::make_unique<CLI::App>(usage, name)) {
  app_->option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  app_->allow_extras()->footer(footer)->formatter(std::make_shared<Help>());
  app_->get_formatter()->column_width(28);
  flag("--version", wants_version_, "Print the version and exit");
}

Parser::~Parser() = default;

void Parser::stop_at_first_argument() { app_->prefix_command(); }

void Parser::flag(const std::string& names, bool& target, const std::string& help) {
  CLI::Option* added = app_->add_flag(names, target, help);
  if (help.empty()) added->group("");
}

void Parser::option(const std::string& names, const std::string& type, const std::string& help,
                    std::function<void(const std::string&)> take) {
  const auto take_all = [take = std::move(take)](const CLI::results_t& values) {
    std::ranges::for_each(values, take);
    return true;
  };
  CLI::Option* added = app_->add_option(names, take_all, help)->type_name(type)->take_all();
  if (help.empty()) added->group("");
}

std::int64_t Parser::parse_number(const std::string& names, std::string_view value,
                                  std::pair<std::int64_t, std::int64_t> range) {
  const std::size_t prefix = value.starts_with('$') ? 1 : to_lower(value).starts_with("0x") ? 2 : 0;
  const std::optional<std::int64_t> parsed = parse_digits(value.substr(prefix), prefix > 0 ? 16 : 10);
  if (parsed && *parsed >= range.first && *parsed <= range.second) return *parsed;
  throw CLI::ValidationError(
      names, format("`{}` is not a number from {} to {} (hex starts with 0x or $)", value, range.first, range.second));
}

void Parser::choice(const std::string& name, const std::vector<std::string>& names, const std::string& help,
                    std::function<void(std::size_t)> take) {
  option(name, "NAME", help.empty() ? help : format("{}: {}", help, join(names, ", ")),
         [name, names, take = std::move(take)](const std::string& value) {
           const auto found = std::ranges::find(names, to_lower(value));
           if (found == names.end())
             throw CLI::ValidationError(name, format("`{}` is not one of {}", value, join(names, ", ")));
           take(static_cast<std::size_t>(found - names.begin()));
         });
}

std::vector<std::string> Parser::parse(std::span<const std::string> arguments) {
  const auto options_end = std::ranges::find(arguments, "--");
  try {
    app_->parse(std::vector<std::string>(std::make_reverse_iterator(options_end), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    throw Message{app_->help()};
  } catch (const CLI::ParseError& error) {
    fail(error.what());
  }
  if (wants_version_) throw Message{format("test65 {}\n", test65_version())};
  std::vector<std::string> others = app_->remaining();
  for (const std::string& argument : others) {
    if (argument.size() > 1 && argument[0] == '-') fail_unknown(argument);
    if (app_->get_prefix_command()) break;
  }
  // After a program's name, a `--` is that program's argument.
  const bool keeps_separator = options_end == arguments.end() || (app_->get_prefix_command() && !others.empty());
  others.insert(others.end(), options_end + (keeps_separator ? 0 : 1), arguments.end());
  return others;
}

void Parser::fail(std::string message, std::string help) const {
  throw Diagnostic{.trouble = Trouble::usage,
                   .message = std::move(message),
                   .help = help.empty() ? format("`{} --help` lists the options", app_->get_name()) : std::move(help)};
}

void Parser::fail_unknown(std::string_view argument) const {
  const std::string_view typed = argument.substr(0, argument.find('='));
  std::vector<std::string> known;
  for (const CLI::Option* option : app_->get_options()) {
    for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
  }
  fail(format("unknown option `{}`", typed), suggest(typed, std::vector<std::string_view>(known.begin(), known.end())));
}

}  // namespace test65::cli
