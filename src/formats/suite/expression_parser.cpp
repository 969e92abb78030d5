#include "formats/suite/expression_parser.h"

#include <algorithm>

#include "base/text.h"

namespace test65::formats::suite {
namespace {

using model::Operator;
using model::Register;
using syntax::Node;
using TokenKind = Token::Kind;

/// Higher binds tighter. A comparison is not part of a value.
int precedence(const Token& token) {
  if (token.kind != TokenKind::binary_operator) return 0;
  switch (token.op) {
    case Operator::bit_or: return 1;
    case Operator::bit_xor: return 2;
    case Operator::bit_and: return 3;
    case Operator::add:
    case Operator::subtract: return 4;
    case Operator::multiply:
    case Operator::divide: return 5;
    default: return 0;
  }
}

std::optional<Register> register_named(std::string_view word) {
  static constexpr std::array registers = {Register::a,    Register::x,        Register::y,        Register::carry,
                                           Register::zero, Register::negative, Register::overflow, Register::decimal};
  const std::size_t index = std::string_view("axycznvd").find(to_lower(word[0]));
  if (word.size() != 1 || index == std::string_view::npos) return std::nullopt;
  return registers[index];
}

bool is_boolean(const Token& token) { return token.is("true") || token.is("false"); }

bool is_suffix(const Token& token, char letter) { return token.kind == TokenKind::suffix && token.number == letter; }

bool is_check(const Node& node) {
  if (node.kind == Node::Kind::parentheses) return is_check(*node.first);
  return node.kind == Node::Kind::call && find_signature(function_signatures(), node.text)->is_check;
}

std::string help_for_word(std::string_view word) {
  std::vector<std::string_view> words = {"cycles", "true", "false"};
  for (const auto signatures : {statement_signatures(), function_signatures()}) {
    for (const Signature& signature : signatures) words.push_back(signature.name);
  }
  const std::string near = suggest(word, words);
  return near.empty() ? format("a symbol stands in brackets: `[{}]`", word) : near;
}

/// Counts how deep the parser has recursed, also when a mistake unwinds it.
class Nested {
 public:
  explicit Nested(std::size_t& depth) : depth_(++depth) {}
  Nested(const Nested&) = delete;
  Nested& operator=(const Nested&) = delete;
  ~Nested() { --depth_; }

 private:
  std::size_t& depth_;
};

}  // namespace

Node* ExpressionParser::leaf(Node::Kind kind) {
  const Token token = tokens_.take();
  const std::int64_t number = kind == Node::Kind::boolean ? std::int64_t{token.is("true")} : token.number;
  return &nodes_.emplace_back(Node{.kind = kind, .number = number, .text = token.text, .span = token.span});
}

void ExpressionParser::check_depth(std::size_t depth, const Span& span) {
  if (depth <= max_expression_depth) return;
  tokens_.fail(span, format("this expression is deeper than the limit of {} levels", max_expression_depth));
}

Node* ExpressionParser::parent(Node::Kind kind, const Span& start, Node* first, Node* second) {
  first->next = second;
  const auto depth = static_cast<std::uint16_t>(1 + std::max<int>(first->depth, second != nullptr ? second->depth : 0));
  check_depth(depth, tokens_.previous());
  return &nodes_.emplace_back(
      Node{.kind = kind, .depth = depth, .span = start.through(tokens_.previous()), .first = first});
}

const Node* ExpressionParser::statement() {
  const Token& token = tokens_.current();
  if (token.kind == TokenKind::word) {
    if (const Signature* signature = find_signature(statement_signatures(), token.text)) return call(*signature);
  } else if (token.kind != TokenKind::number && token.kind != TokenKind::symbol && !token.is('(')) {
    tokens_.fail_expecting("a statement", "", TokenStream::Blame::current_token);
  }
  Node* target = value();
  if (!tokens_.take_if('=')) {
    const bool compares = token.kind == TokenKind::binary_operator && !token.starts_line;
    tokens_.fail_expecting("`=`", compares ? R"(a comparison belongs in an assertion: assert(a == 1, "text"))" : "");
  }
  return parent(Node::Kind::assignment, target->span, target, value());
}

Node* ExpressionParser::keyword() { return leaf(Node::Kind::call); }

void ExpressionParser::expect_in(const Signature& signature, char punctuation) {
  if (tokens_.take_if(punctuation)) return;
  tokens_.fail_expecting(format("`{}`", punctuation), format("the form is {}", signature.example));
}

Node* ExpressionParser::call(const Signature& signature) {
  Node* node = keyword();
  node->builtin = signature.builtin;
  const Node** end = &node->first;
  const auto append = [&](Node* operand) {
    node->depth = std::max(node->depth, static_cast<std::uint16_t>(operand->depth + 1));
    *std::exchange(end, &operand->next) = operand;
  };
  expect_in(signature, '(');
  for (const Argument kind : signature.arguments) {
    if (kind == Argument::values_and_strings) {
      while (tokens_.take_if(',')) append(argument(kind, signature));
    } else if (kind != Argument::none) {
      if (node->first != nullptr) expect_in(signature, ',');
      append(argument(kind, signature));
    }
  }
  const bool has_options = signature.options[0].argument != Argument::none;
  while (has_options && (node->first == nullptr ? !tokens_.current().is(')') : tokens_.take_if(','))) {
    append(option(signature, *node));
  }
  expect_in(signature, ')');
  node->span = node->span.through(tokens_.previous());
  return node;
}

Node* ExpressionParser::option(const Signature& signature, const Node& call) {
  std::vector<std::string_view> names;
  const Token name = tokens_.current();
  for (const Option& known : signature.options) {
    if (!name.is(known.name)) continue;
    if (call.option(known.name) != nullptr) tokens_.fail(name.span, format("`{}` is given twice", known.name));
    tokens_.take();
    tokens_.expect('=');
    Node* node = parent(Node::Kind::option, name.span, argument(known.argument, signature));
    node->text = known.name;
    return node;
  }
  std::string listed;
  for (const Option& known : signature.options) {
    if (known.name.empty()) break;
    names.push_back(known.name);
    listed += format("{}`{}`", listed.empty() ? "its options are " : ", ", known.name);
  }
  if (name.kind != TokenKind::word) tokens_.fail_expecting(format("an option of `{}`", signature.name), listed);
  const std::string near = suggest(name.text, names);
  tokens_.fail(name.span, format("`{}` has no option `{}`", signature.name, name.text), near.empty() ? listed : near);
}

Node* ExpressionParser::argument(Argument kind, const Signature& signature) {
  const Token& token = tokens_.current();
  const auto literal = [&](bool is_there, std::string_view what, Node::Kind node_kind) {
    if (!is_there) tokens_.fail_expecting(what, format("the form is {}", signature.example));
    return leaf(node_kind);
  };
  switch (kind) {
    case Argument::condition: return condition();
    case Argument::string: return literal(token.kind == TokenKind::string, "a string", Node::Kind::string);
    case Argument::number: return literal(token.kind == TokenKind::number, "a number", Node::Kind::number);
    case Argument::boolean: return literal(is_boolean(token), "`true` or `false`", Node::Kind::boolean);
    case Argument::values_and_strings: return token.kind == TokenKind::string ? leaf(Node::Kind::string) : value();
    default: return value();
  }
}

Node* ExpressionParser::condition() {
  Node* left = value();
  if (tokens_.current().kind != TokenKind::binary_operator || !model::is_comparison(tokens_.current().op)) {
    if (is_check(*left)) return left;
    tokens_.fail_expecting(
        "a comparison", tokens_.current().is('=') ? "equality is written `==`" : "compare with ==, !=, <, <=, > or >=");
  }
  const Operator op = tokens_.take().op;
  Node* comparison = parent(Node::Kind::binary, left->span, left, value());
  comparison->op = op;
  return comparison;
}

Node* ExpressionParser::value() {
  const Nested nested(nesting_);
  check_depth(nesting_, tokens_.current().span);
  Node* node = binary(1);
  const bool is_word = is_suffix(tokens_.current(), 'w');
  if (!is_word && !is_suffix(tokens_.current(), 'b')) return node;
  const Span suffix = tokens_.take().span;
  if (precedence(tokens_.current()) > 0) {
    tokens_.fail(suffix, format("`{}` covers all that is before it, and ends the value", suffix.text()),
                 format("to go on calculating, write `({}{})`", node->span.text(), suffix.text()));
  }
  return parent(is_word ? Node::Kind::word : Node::Kind::byte, node->span, node);
}

Node* ExpressionParser::binary(int loosest) {
  Node* left = operand();
  for (int level = 0; (level = precedence(tokens_.current())) >= loosest;) {
    const Operator op = tokens_.take().op;
    left = parent(Node::Kind::binary, left->span, left, binary(level + 1));
    left->op = op;
  }
  return left;
}

Node* ExpressionParser::operand() {
  Node* node = primary();
  const bool is_low = is_suffix(tokens_.current(), 'l');
  if (!is_low && !is_suffix(tokens_.current(), 'h')) return node;
  tokens_.take();
  return parent(is_low ? Node::Kind::low_byte : Node::Kind::high_byte, node->span, node);
}

Node* ExpressionParser::primary() {
  const Token& token = tokens_.current();
  if (token.kind == TokenKind::number) return leaf(Node::Kind::number);
  if (token.kind == TokenKind::symbol) return leaf(Node::Kind::symbol);
  if (token.kind == TokenKind::word) return named_value();
  if (token.is('(')) {
    const Span start = tokens_.take().span;
    Node* inner = value();
    tokens_.expect(')');
    return parent(Node::Kind::parentheses, start, inner);
  }
  if (token.kind == TokenKind::binary_operator && (token.text == "<" || token.text == ">")) {
    const Token sign = tokens_.take();
    tokens_.fail(sign.span, format("`{}` does not take a byte of a value", sign.text),
                 format("write `{}.{}`", token.kind == TokenKind::symbol ? token.span.text() : "[symbol]",
                        sign.text == "<" ? 'l' : 'h'));
  }
  tokens_.fail_expecting("a value", token.text == "-" ? "a negative number is written `0 - 1`" : "");
}

Node* ExpressionParser::named_value() {
  const Token& token = tokens_.current();
  if (const std::optional<Register> name = register_named(token.text)) {
    Node* node = leaf(Node::Kind::processor_register);
    node->name = *name;
    return node;
  }
  if (is_boolean(token)) return leaf(Node::Kind::boolean);
  if (token.is("cycles")) return leaf(Node::Kind::cycles);
  if (const Signature* signature = find_signature(function_signatures(), token.text)) return call(*signature);
  if (find_signature(statement_signatures(), token.text) != nullptr) tokens_.fail_expecting("a value");
  tokens_.fail(token.span, format("unknown word `{}`", token.text), help_for_word(token.text));
}

}  // namespace test65::formats::suite
