#pragma once

// CLI11, with the kinds of option that test65 has. It is slow to compile, so only parser.cpp includes it.

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "base/diagnostic.h"

namespace CLI {
class App;
}

namespace test65::cli {

/// Help or the version: print it, and exit 0.
struct Message {
  std::string text;
};

std::string_view test65_version();

template <typename Value, std::size_t count>
using Choices = std::array<std::pair<std::string_view, Value>, count>;

class Parser {
 public:
  /// `usage` stands above the options in the help, and `footer` below them.
  Parser(const std::string& name, const std::string& usage, const std::string& footer = "");
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser();

  /// All that follows the first argument that is not an option is left alone.
  void stop_at_first_argument();

  // `names` is such as "-q,--quiet". An option with no help is not listed. Of repeated values, the last stays.
  void flag(const std::string& names, bool& target, const std::string& help);
  void option(const std::string& names, const std::string& type, const std::string& help,
              std::function<void(const std::string&)> take);

  template <typename Target>
  void text(const std::string& names, const std::string& type, Target& target, const std::string& help) {
    option(names, type, help, [&target](const std::string& value) { target = value; });
  }

  template <typename Target>
  void number(const std::string& names, const std::string& type, Target& target,
              std::pair<std::int64_t, std::int64_t> range, const std::string& help) {
    option(names, type, help, [&target, names, range](const std::string& value) {
      target = static_cast<std::remove_cvref_t<decltype(*std::optional(target))>>(parse_number(names, value, range));
    });
  }

  template <typename Target, typename Value, std::size_t count>
  void choice(const std::string& name, Target& target, const Choices<Value, count>& choices, const std::string& help) {
    std::vector<std::string> names;
    for (const auto& [choice_name, value] : choices) names.emplace_back(choice_name);
    choice(name, names, help, [&target, &choices](std::size_t index) { target = choices[index].second; });
  }

  /// Throws the Message or the Diagnostic, if the command is not to be carried out. Returns the other arguments.
  std::vector<std::string> parse(std::span<const std::string> arguments);

  [[noreturn]] void fail(std::string message, std::string help = "") const;

  /// Decimal, or hex after 0x or $. Only for an option's `take`, where a bad number becomes bad usage.
  static std::int64_t parse_number(const std::string& names, std::string_view value,
                                   std::pair<std::int64_t, std::int64_t> range);

 private:
  void choice(const std::string& name, const std::vector<std::string>& names, const std::string& help,
              std::function<void(std::size_t)> take);
  [[noreturn]] void fail_unknown(std::string_view argument) const;

  std::unique_ptr<CLI::App> app_;
  bool wants_version_ = false;
};

}  // namespace test65::cli
