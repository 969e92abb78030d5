#include "formats/suite/lexer.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"

namespace test65::formats::suite {
namespace {

using Kind = Token::Kind;
using model::Operator;

bool is_escape(std::string_view text) { return text.starts_with("\\\"") || text.starts_with("\\\\"); }

bool is_dotted_name(std::string_view text) {
  bool starts_part = true;
  for (const char c : text) {
    if (starts_part ? !is_name_start(c) : c != '.' && !is_name_part(c)) return false;
    starts_part = c == '.';
  }
  return !starts_part;
}

}  // namespace

std::string unescape(std::string_view text) {
  if (text.find('\\') == std::string_view::npos) return std::string(text);
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (is_escape(text.substr(at))) ++at;
    plain += text[at];
  }
  return plain;
}

Token Lexer::next(bool digit_starts_word) {
  const bool starts_line = skip_blanks_and_comments();
  start_ = at_;
  Token result = scan(digit_starts_word);
  result.starts_line = starts_line;
  return result;
}

/// True if the next token is the first of its line.
bool Lexer::skip_blanks_and_comments() {
  bool starts_line = at_ == 0;
  while (at_ < text_.size()) {
    const char c = text_[at_];
    if (is_blank(c)) {
      starts_line = starts_line || c == '\n' || c == '\r';
      ++at_;
    } else if (c == ';' || (c == '#' && starts_line)) {
      while (!at_line_end()) ++at_;
    } else {
      break;
    }
  }
  return starts_line;
}

Token Lexer::token(Kind kind) const {
  const std::string_view text = text_.substr(start_, at_ - start_);
  return {.kind = kind, .text = text, .span = span_of(file_, text)};
}

Token Lexer::invalid(std::string message, std::string help) {
  const Token result = token(Kind::invalid);
  diagnostics_.add({Trouble::syntax, result.span, std::move(message), "", std::move(help)});
  return result;
}

std::string_view Lexer::take_name() {
  const std::size_t first = at_;
  while (is_name_part(peek())) ++at_;
  return text_.substr(first, at_ - first);
}

Token Lexer::scan(bool digit_starts_word) {
  if (at_ == text_.size()) return token(Kind::end);
  const char c = peek();
  if (is_name_start(c) || (digit_starts_word && is_digit(c))) {
    take_name();
    return token(Kind::word);
  }
  if (is_digit(c) || c == '$' || c == '%') return scan_number();
  switch (c) {
    case '"': return scan_string();
    case '[': return scan_symbol();
    case '.':
    case '&':
    case '|':
      if (peek(1) != c) return c == '.' ? scan_suffix() : scan_operator();
      at_ += 2;
      return token(Kind::punctuation);
    case '!':
    case '=':
      if (peek(1) == '=') return scan_operator();
      [[fallthrough]];
    case '~':
    case '(':
    case ')':
    case '{':
    case '}':
    case ',': ++at_; return token(Kind::punctuation);
    default: return scan_operator();
  }
}

Token Lexer::scan_number() {
  const bool has_0x = peek() == '0' && to_lower(peek(1)) == 'x';
  const int base = has_0x || peek() == '$' ? 16 : peek() == '%' ? 2 : 10;
  at_ += has_0x ? 2 : base == 10 ? 0 : 1;
  const std::string_view digits = take_name();
  Token result = token(Kind::number);
  if (const std::optional<std::int64_t> number = parse_digits(digits, base)) {
    result.number = *number;
    return result;
  }
  if (base == 2 && digits.empty())
    return invalid("`%` only starts a binary number", "for a remainder, write `mod(value, modulus)`");
  const auto is_valid = [&](const char& digit) { return parse_digits({&digit, 1}, base).has_value(); };
  if (!digits.empty() && std::ranges::all_of(digits, is_valid)) {
    return invalid("this number is too large", "the greatest is 2^63 - 1");
  }
  return invalid(format("`{}` is not a number", result.text), "numbers are written 255, $ff, 0xff or %11111111");
}

Token Lexer::scan_string() {
  for (++at_; peek() != '"'; at_ += is_escape(text_.substr(at_)) ? 2U : 1U) {
    if (at_line_end()) return invalid("this string does not end on its line", "add the closing `\"`");
  }
  ++at_;
  Token result = token(Kind::string);
  result.text = result.text.substr(1, result.text.size() - 2);
  return result;
}

Token Lexer::scan_symbol() {
  for (++at_; peek() != ']'; ++at_) {
    if (!at_line_end() && peek() != '[') continue;
    at_ = start_ + 1;
    take_name();
    return invalid("this symbol has no closing `]`");
  }
  ++at_;
  Token result = token(Kind::symbol);
  result.text = trim(result.text.substr(1, result.text.size() - 2));
  if (is_dotted_name(result.text)) return result;
  const bool is_number = result.text.find_first_of("$%0123456789") == 0;
  return invalid(format("`{}` is not a symbol's name", result.text),
                 is_number ? format("a number needs no brackets: write `{}`", result.text)
                           : "write `[name]` or `[scope.name]`, and any arithmetic outside the brackets");
}

Token Lexer::scan_suffix() {
  ++at_;
  const std::string_view name = take_name();
  Token result = token(Kind::suffix);
  if (name.size() != 1 || name.find_first_of("bwdlhBWDLH") != 0) {
    return invalid(format("`{}` is not a suffix", result.text), "the suffixes are .b, .w, .d, .l and .h");
  }
  result.number = static_cast<unsigned char>(to_lower(name[0]));
  return result;
}

Token Lexer::scan_operator() {
  // Longer spellings first.
  static constexpr auto operators = std::to_array<std::pair<std::string_view, Operator>>({
      {"==", Operator::equal},
      {"!=", Operator::not_equal},
      {"<>", Operator::not_equal},
      {"<=", Operator::less_or_equal},
      {">=", Operator::greater_or_equal},
      {"<<", Operator::shift_left},
      {">>", Operator::shift_right},
      {"<", Operator::less},
      {">", Operator::greater},
      {"+", Operator::add},
      {"-", Operator::subtract},
      {"*", Operator::multiply},
      {"/", Operator::divide},
      {"&", Operator::bit_and},
      {"|", Operator::bit_or},
      {"^", Operator::bit_xor},
  });
  const std::string_view rest = text_.substr(at_);
  if (rest.starts_with("//")) {
    while (!at_line_end()) ++at_;
    return invalid("`//` does not start a comment", "comments start with `;`");
  }
  for (const auto& [spelling, op] : operators) {
    if (!rest.starts_with(spelling)) continue;
    at_ += spelling.size();
    Token result = token(Kind::binary_operator);
    result.op = op;
    return result;
  }
  return scan_stray();
}

Token Lexer::scan_stray() {
  do ++at_;
  while (is_utf8_continuation(peek()));
  const std::string_view character = text_.substr(start_, at_ - start_);
  if (character == "\xC2\xA0") return invalid("a no-break space stands here", "replace it with an ordinary space");
  if (character == "#")
    return invalid("unexpected `#`", "a number needs no `#`, and a comment after code starts with `;`");
  if (character == "\xE2\x80\x9C" || character == "\xE2\x80\x9D" || character == "'") {
    return invalid(format("unexpected `{}`", character), "strings stand between straight double quotes");
  }
  return invalid(printable(character) == character
                     ? format("unexpected `{}`", character)
                     : format("unexpected byte ${:02X}", static_cast<unsigned char>(character[0])));
}

}  // namespace test65::formats::suite
