#pragma once

#include <utility>

#include "base/format.h"
#include "formats/suite/lexer.h"

namespace test65::formats::suite {

/// Thrown once a mistake is reported, and caught where parsing can go on.
struct SyntaxError {};

/// The lexer with one token in hand, and the ways for a parser to complain about it.
class TokenStream {
 public:
  TokenStream(const SourceFile& file, Diagnostics& diagnostics)
      : lexer_(file, diagnostics), diagnostics_(diagnostics), current_(lexer_.next()) {}

  const Token& current() const { return current_; }
  const Span& previous() const { return previous_; }

  /// Also true once there are too many errors to go on.
  bool at_end() const { return current_.kind == Token::Kind::end || diagnostics_.is_full(); }

  Token take() {
    previous_ = current_.span;
    return std::exchange(current_, lexer_.next());
  }

  /// The next token is a word even if it starts with a digit, as 65c02 does.
  void take_before_name() {
    previous_ = current_.span;
    current_ = lexer_.next(true);
  }

  template <typename Spelling>
  bool take_if(Spelling spelling) {
    if (!current_.is(spelling)) return false;
    take();
    return true;
  }

  template <typename Spelling>
  void expect(Spelling spelling) {
    if (!take_if(spelling)) fail_expecting(format("`{}`", spelling));
  }

  Token expect(Token::Kind kind, std::string_view what) {
    if (current_.kind != kind) fail_expecting(what);
    return take();
  }

  void report(const Span& span, std::string message, std::string help = "") {
    diagnostics_.add({Trouble::syntax, span, std::move(message), "", std::move(help)});
  }

  [[noreturn]] void fail(const Span& span, std::string message, std::string help = "") {
    report(span, std::move(message), std::move(help));
    throw SyntaxError();
  }

  /// Where to put the blame if `what` is not here.
  enum class Blame {
    /// If the line has ended, it is missing at that end.
    end_of_line,
    current_token,
  };

  void report_expecting(std::string_view what, std::string help = "", Blame blame = Blame::end_of_line) {
    if (current_.kind == Token::Kind::invalid) return;
    const bool has_ended = current_.kind == Token::Kind::end;
    if (previous_.file != nullptr && (has_ended || (current_.starts_line && blame == Blame::end_of_line))) {
      report({previous_.file, previous_.end, previous_.end},
             format("expected {} {}", what, has_ended ? "before the end of the file" : "here"), std::move(help));
    } else {
      report(current_.span,
             has_ended ? format("expected {}, but the file is empty", what)
                       : format("expected {}, found `{}`", what, current_.span.text().substr(0, 40)),
             std::move(help));
    }
  }

  [[noreturn]] void fail_expecting(std::string_view what, std::string help = "", Blame blame = Blame::end_of_line) {
    report_expecting(what, std::move(help), blame);
    throw SyntaxError();
  }

 private:
  Lexer lexer_;
  Diagnostics& diagnostics_;
  Token current_;
  Span previous_;
};

}  // namespace test65::formats::suite
