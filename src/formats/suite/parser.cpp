#include "formats/suite/parser.h"

#include <algorithm>

#include "base/text.h"
#include "formats/suite/expression_parser.h"

namespace test65::formats::suite {
namespace {

using model::System;
using syntax::Item;
using syntax::Node;
using Blame = TokenStream::Blame;

/// `processor(P)` is `system(generic_P)`.
constexpr auto system_names = std::to_array<std::string_view>(
    {"generic_6502", "generic_6510", "generic_65c02", "generic_r65c02", "generic_65sc02", "c64", "nes"});

enum class Place { setup, test, sweep, mock };

bool can_stand_in_mock(const Node& statement) {
  using enum syntax::Builtin;
  return statement.kind != Node::Kind::call ||
         std::ranges::count(std::array{poke, bytes, memfill, assert}, statement.builtin) > 0;
}

/// The outline of a file: suites, their items, and blocks of statements.
class Parser {
 public:
  Parser(const SourceFile& source, Diagnostics& diagnostics)
      : file_{&source}, tokens_(source, diagnostics), expressions_(tokens_, file_.nodes) {}

  syntax::File run() {
    try {
      if (!tokens_.take_if("suites")) {
        tokens_.fail_expecting("`suites`", R"(a suite file has the form suites { suite("name") { ... } })");
      }
      tokens_.expect('{');
      parse_list([] { return false; }, [&] { parse_suite(); });
      if (!tokens_.at_end()) {
        tokens_.fail(tokens_.current().span, "there is text after the `}` that closes `suites`",
                     "a file has one `suites` block; check for a `}` too many above");
      }
    } catch (const SyntaxError&) {
      // Nothing sensible can follow.
    }
    return std::move(file_);
  }

 private:
  bool at_item() const {
    return tokens_.current().kind == Token::Kind::word &&
           find_signature(item_signatures(), tokens_.current().text) != nullptr;
  }

  /// Whether the item in hand could be what names the suite's symbols or system.
  bool may_define_context() const { return !at_item() || tokens_.current().is("symbols"); }

  /// Parses elements up to the closing brace.
  template <typename BelongsOutside, typename ParseElement>
  void parse_list(BelongsOutside belongs_outside, ParseElement parse_element) {
    while (!tokens_.take_if('}')) {
      if (tokens_.at_end() || belongs_outside()) {
        tokens_.report_expecting("`}`");
        return;
      }
      const std::uint32_t start = tokens_.current().span.begin;
      try {
        parse_element();
      } catch (const SyntaxError&) {
        skip_element(start);
      }
    }
  }

  /// Goes to the next line that can begin an element, passing over a block that the broken one opened.
  void skip_element(std::uint32_t start) {
    for (std::size_t depth = 0; !tokens_.at_end(); tokens_.take()) {
      const Token& token = tokens_.current();
      const bool can_begin = token.kind == Token::Kind::word || token.kind == Token::Kind::symbol ||
                             token.kind == Token::Kind::number || token.is('(');
      if (depth == 0 && (token.is('}') || (can_begin && token.starts_line && token.span.begin > start && !at_option())))
        return;
      if (token.is('{')) ++depth;
      if (token.is('}')) --depth;
    }
  }

  /// A line that goes on with a call's named options.
  bool at_option() const { return tokens_.previous().text() == ","; }

  void parse_suite() {
    if (!tokens_.take_if("suite")) tokens_.fail_expecting("`suite`", "", Blame::current_token);
    tokens_.expect('(');
    syntax::Suite suite{unescape(tokens_.expect(Token::Kind::string, "the suite's name").text)};
    tokens_.expect(')');
    tokens_.expect('{');
    expressions_.begin_suite();
    bool is_first = true;
    parse_list([&] { return tokens_.current().is("suite"); },
               [&] {
                 // It stays set if parsing throws.
                 const bool was_damaged = std::exchange(suite.is_damaged, suite.is_damaged || may_define_context());
                 parse_item(suite, std::exchange(is_first, false));
                 suite.is_damaged = was_damaged;
               });
    file_.suites.push_back(std::move(suite));
  }

  System parse_system() {
    const bool is_processor = tokens_.take().is("processor");
    if (!tokens_.current().is('(')) tokens_.fail_expecting("`(`");
    tokens_.take_before_name();
    const Token name = tokens_.expect(Token::Kind::word, "a name");
    const std::string wanted = (is_processor ? "generic_" : "") + to_lower(name.text);
    const auto* found = std::ranges::find(system_names, wanted);
    if (found == system_names.end()) {
      tokens_.fail(name.span, format("unknown {} `{}`", is_processor ? "processor" : "system", name.text),
                   is_processor ? "the processors are 6502, 6510, 65c02, r65c02 and 65sc02"
                                : "the systems are generic_6502, generic_6510, generic_65c02, generic_r65c02, "
                                  "generic_65sc02, c64 and nes");
    }
    tokens_.expect(')');
    return static_cast<System>(found - system_names.begin());
  }

  [[noreturn]] void fail_item() {
    std::vector<std::string_view> names = {"system", "processor"};
    for (const Signature& signature : item_signatures()) names.push_back(signature.name);
    const std::string near = suggest(tokens_.current().text, names);
    tokens_.fail_expecting("`test`, `setup`, `define`, `symbols`, `load` or `rom`",
                           near.empty() ? "statements belong inside a test or `setup`" : near, Blame::current_token);
  }

  void parse_item(syntax::Suite& suite, bool is_first) {
    const Token keyword = tokens_.current();
    if (keyword.is("system") || keyword.is("processor")) {
      suite.system = parse_system();
      if (!is_first) tokens_.report(keyword.span, format("`{}` must come first in its suite", keyword.text));
      return;
    }
    if (!at_item()) fail_item();
    const Signature& signature = *find_signature(item_signatures(), keyword.text);
    Item item{signature.item};
    if (item.kind == Item::Kind::define) {
      item.head = expressions_.definition();
    } else {
      item.head = item.kind == Item::Kind::setup ? expressions_.keyword() : expressions_.call(signature);
    }
    if (item.kind == Item::Kind::setup || item.kind == Item::Kind::test) {
      item.statements = parse_block(item.kind == Item::Kind::setup ? Place::setup : Place::test);
    }
    suite.items.push_back(item);
  }

  /// Returns the first statement. Names that it declares end with it.
  const Node* parse_block(Place place) {
    tokens_.expect('{');
    const std::size_t outer_names = expressions_.name_count();
    const Node* first = nullptr;
    const Node** end = &first;
    parse_list(
        [&] { return tokens_.current().is("test") || tokens_.current().is("setup") || tokens_.current().is("suite"); },
        [&] {
          Node* statement = parse_statement(place);
          *std::exchange(end, &statement->next) = statement;
        });
    expressions_.forget_names(outer_names);
    return first;
  }

  Node* parse_sweep(Place place) {
    if (place != Place::test)
      tokens_.fail(tokens_.current().span, "`forall` must stand directly in a test",
                   "one `forall` can have several variables");
    const std::size_t outer_names = expressions_.name_count();
    try {
      Node* sweep = expressions_.statement();
      expressions_.add_block(*sweep, parse_block(Place::sweep));
      expressions_.forget_names(outer_names);
      return sweep;
    } catch (const SyntaxError&) {
      expressions_.forget_names(outer_names);
      throw;
    }
  }

  Node* parse_statement(Place place) {
    const Token first = tokens_.current();
    if (at_item())
      tokens_.fail(first.span, format("`{}` belongs in the suite, above the tests that use it", first.text));
    if (first.is("forall")) return parse_sweep(place);
    Node* statement = expressions_.statement();
    if (first.is("assume") && place != Place::sweep && place != Place::mock)
      tokens_.report(first.span, "`assume` belongs in a `forall`");
    if (place == Place::setup && first.is("assert"))
      tokens_.report(first.span, "`setup` cannot hold an assertion", "move it into a test");
    if (place == Place::mock && !can_stand_in_mock(*statement)) {
      tokens_.fail(first.span, format("a mock cannot hold `{}`", first.text),
                   "it may hold assignments, `let`, `bytes`, `memfill` and `assert`");
    }
    if (first.is("mock") && tokens_.current().is('{')) expressions_.add_block(*statement, parse_block(Place::mock));
    return statement;
  }

  syntax::File file_;
  TokenStream tokens_;
  ExpressionParser expressions_;
};

}  // namespace

syntax::File parse(const SourceFile& source, Diagnostics& diagnostics) { return Parser(source, diagnostics).run(); }

}  // namespace test65::formats::suite
