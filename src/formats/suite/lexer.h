#pragma once

#include <cstdint>
#include <string>

#include "base/diagnostic.h"
#include "model/expression.h"

namespace test65::formats::suite {

struct Token {
  enum class Kind : std::uint8_t {
    end,
    /// Already reported.
    invalid,
    word,
    number,
    string,
    symbol,
    /// `.b`, `.w`, `.d`, `.l` or `.h`; `number` is the letter in lower case.
    suffix,
    binary_operator,
    /// One of `( ) { } , = ! ~ && || ..`.
    punctuation,
  };

  Kind kind = Kind::end;
  model::Operator op = model::Operator::add;
  bool starts_line = false;
  std::int64_t number = 0;
  /// For a string or symbol, what is between its delimiters.
  std::string_view text{};
  Span span{};

  /// Punctuation goes by its first character, so `&&` is '&'.
  bool is(char punctuation) const { return kind == Kind::punctuation && text[0] == punctuation; }
  bool is(std::string_view word) const { return kind == Kind::word && text == word; }
};

/// A string token's text with its escapes undone.
std::string unescape(std::string_view text);

class Lexer {
 public:
  Lexer(const SourceFile& file, Diagnostics& diagnostics)
      : file_(file), text_(file.text()), diagnostics_(diagnostics) {}

  Token next(bool digit_starts_word = false);

 private:
  char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  bool at_line_end() const { return at_ == text_.size() || peek() == '\n' || peek() == '\r'; }
  bool skip_blanks_and_comments();
  std::string_view take_name();

  Token scan(bool digit_starts_word);
  Token scan_number();
  Token scan_string();
  Token scan_symbol();
  Token scan_suffix();
  Token scan_operator();
  Token scan_stray();

  Token token(Token::Kind kind) const;
  Token invalid(std::string message, std::string help = "");

  const SourceFile& file_;
  std::string_view text_;
  Diagnostics& diagnostics_;
  std::size_t start_ = 0;
  std::size_t at_ = 0;
};

}  // namespace test65::formats::suite
