#include <algorithm>
#include <set>

#include "base/format.h"
#include "cli/commands.h"
#include "cli/engine_options.h"
#include "program/symbol_reader.h"
#include "program/symbols.h"
#include "report/console.h"
#include "report/symbol_values.h"

namespace test65::cli {
namespace {

using program::Symbol;

/// By name, with each value of a name once.
std::vector<Symbol> all_of(const program::SymbolFile& file) {
  std::vector<Symbol> symbols = file.data().symbols;
  const auto key = [](const Symbol& symbol) { return std::tie(symbol.name, symbol.value); };
  std::ranges::sort(symbols, {}, key);
  const auto is_repeat = [&](const Symbol& one, const Symbol& other) { return key(one) == key(other); };
  symbols.erase(std::unique(symbols.begin(), symbols.end(), is_repeat), symbols.end());
  return symbols;
}

/// An object can hold a name only once, and to choose one of its values would be a guess.
void drop_ambiguous(std::vector<Symbol>& symbols, const Invocation& invocation) {
  std::set<std::string> ambiguous;
  for (std::size_t i = 1; i < symbols.size(); ++i) {
    if (symbols[i].name == symbols[i - 1].name && symbols[i].value != symbols[i - 1].value) {
      ambiguous.insert(symbols[i].name);
    }
  }
  if (ambiguous.empty()) return;
  std::erase_if(symbols, [&](const Symbol& symbol) { return ambiguous.contains(symbol.name); });
  invocation.complain({.trouble = Trouble::warning,
                       .message = format("the JSON leaves out {} with several values, such as `{}`",
                                         counted(ambiguous.size(), "name"), *ambiguous.begin())});
}

void warn_of_gaps(const program::SymbolFile& file, std::span<const Symbol> shown, const Invocation& invocation) {
  if (file.data().symbols.empty()) {
    invocation.complain(
        {.trouble = Trouble::warning,
         .message = format("`{}` is a listing: it gives source lines, but no symbols", file.path().string())});
  }
  if (std::ranges::any_of(shown, &Symbol::value_is_assumed)) {
    invocation.complain(
        {.trouble = Trouble::warning,
         .message = "the file has only offsets into the ROM; these addresses take its last bank to be at $C000",
         .help = "in a suite, the cartridge that is loaded decides"});
  }
}

}  // namespace

int symbols_command(Invocation& invocation) {
  Parser parser("test65 symbols", "test65 symbols FILE [NAME...] [OPTIONS]   Show these symbols of a file, or all",
                "Names are matched as in a suite.\n\n"
                "Examples:\n"
                "  test65 symbols game.dbg\n"
                "  test65 symbols game.sym score player.update --json values.json");
  std::optional<Path> json_path;
  EngineOptions engine;
  parser.text("--json", "FILE", json_path, "Also write one object of names and numbers");
  engine.add_engine_to(parser, "");
  const std::vector<std::string> words = parser.parse(invocation.arguments);
  if (words.empty()) parser.fail("name a symbol or debug file");

  const auto file = program::read_symbol_file(words[0]);
  program::Symbols symbols;
  symbols.add(file);
  std::vector<Symbol> shown = words.size() == 1 ? all_of(*file) : std::vector<Symbol>();
  std::vector<Diagnostic> errors;
  for (const std::string& name : std::span(words).subspan(1)) {
    auto found = symbols.resolve(name, {});
    if (auto* error = std::get_if<Diagnostic>(&found)) {
      // With no source text to mark, the label would not be shown.
      error->message += ": " + error->label;
      errors.push_back(std::move(*error));
    } else {
      shown.emplace_back(*std::get<const Symbol*>(found)).name = name;
    }
  }
  report::Console(stdout).write(report::symbol_lines(shown));
  warn_of_gaps(*file, shown, invocation);

  int status = 0;
  for (const Diagnostic& error : errors) status = invocation.complain(error);
  if (json_path && errors.empty()) {
    drop_ambiguous(shown, invocation);
    write_whole_file(*json_path, report::symbols_json(shown));
  }
  return status;
}

}  // namespace test65::cli
