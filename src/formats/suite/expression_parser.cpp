#include "formats/suite/expression_parser.h"

#include <algorithm>

#include "base/text.h"

namespace test65::formats::suite {
namespace {

using model::Operator;
using syntax::Node;
using TokenKind = Token::Kind;

/// Higher binds tighter. A comparison is not part of a value.
int precedence(const Token& token) {
  if (token.kind != TokenKind::binary_operator) return 0;
  switch (token.op) {
    case Operator::bit_or: return 1;
    case Operator::bit_xor: return 2;
    case Operator::bit_and: return 3;
    case Operator::shift_left:
    case Operator::shift_right: return 4;
    case Operator::add:
    case Operator::subtract: return 5;
    case Operator::multiply:
    case Operator::divide: return 6;
    default: return 0;
  }
}

bool is_comparison(const Token& token) {
  return token.kind == TokenKind::binary_operator && model::is_comparison(token.op);
}
bool is_suffix(const Token& token, char letter) { return token.kind == TokenKind::suffix && token.number == letter; }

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
  Node& node = nodes_.emplace_back(Node{.kind = kind, .span = start.through(tokens_.previous())});
  Operands operands(node);
  operands.add(first);
  if (second != nullptr) operands.add(second);
  check_depth(node.depth, tokens_.previous());
  return &node;
}

Node* ExpressionParser::statement() {
  const Token& token = tokens_.current();
  if (token.is("let")) return let();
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
  Node* assignment = parent(Node::Kind::assignment, target->span, target, value());
  if (is_comparison(token))
    tokens_.fail(token.span, "a comparison is a value only in parentheses", "write `z = (a == 1)`");
  return assignment;
}

bool ExpressionParser::is_condition(const Node& node) const {
  switch (node.kind) {
    case Node::Kind::parentheses: return is_condition(*node.first);
    case Node::Kind::processor_register: return model::is_flag(node.name);
    case Node::Kind::binary: return model::is_comparison(node.op);
    case Node::Kind::call: return find_signature(function_signatures(), node.text)->is_check;
    case Node::Kind::defined_call: {
      const Node* value = definitions_.at(node.text).value;
      return value == nullptr || is_condition(*value);
    }
    default:
      return node.kind == Node::Kind::negation || node.kind == Node::Kind::both || node.kind == Node::Kind::either;
  }
}

Node* ExpressionParser::checked_condition(Node* node) {
  if (is_condition(*node)) return node;
  if (tokens_.current().is('=')) tokens_.fail_expecting("a comparison", "equality is written `==`");
  if (tokens_.current().kind == TokenKind::invalid) throw SyntaxError();
  tokens_.fail(node->span, "this is a plain value, where a condition is needed",
               "compare it with ==, !=, <, <=, > or >=");
}

Node* ExpressionParser::condition() { return checked_condition(logical('|')); }

/// A lone value passes through, for parentheses to hold.
Node* ExpressionParser::logical(char joiner) {
  const auto part = [&] { return joiner == '|' ? logical('&') : comparison(); };
  Node* left = part();
  while (tokens_.current().is(joiner)) {
    checked_condition(left);
    tokens_.take();
    left = parent(joiner == '|' ? Node::Kind::either : Node::Kind::both, left->span, left, checked_condition(part()));
  }
  return left;
}

Node* ExpressionParser::comparison() {
  Node* left = value();
  if (!is_comparison(tokens_.current())) return left;
  const Operator op = tokens_.take().op;
  Node* node = parent(Node::Kind::binary, left->span, left, value());
  node->op = op;
  if (is_comparison(tokens_.current()))
    tokens_.fail(tokens_.current().span, "comparisons do not chain", "join two of them with `&&`");
  return node;
}

Node* ExpressionParser::value() {
  Node* node = binary(1);
  const Token& token = tokens_.current();
  if (!is_suffix(token, 'b') && !is_suffix(token, 'w') && !is_suffix(token, 'd')) return node;
  const Token suffix = tokens_.take();
  if (precedence(token) > 0) {
    tokens_.fail(suffix.span, format("`{}` covers all that is before it, and ends the value", suffix.text),
                 format("to go on calculating, write `({}{})`", node->span.text(), suffix.text));
  }
  return parent(suffix.number == 'b'   ? Node::Kind::byte
                : suffix.number == 'w' ? Node::Kind::word
                                       : Node::Kind::double_word,
                node->span, node);
}

Node* ExpressionParser::binary(int loosest) {
  Node* left = unary();
  for (int level = 0; (level = precedence(tokens_.current())) >= loosest;) {
    const Operator op = tokens_.take().op;
    left = parent(Node::Kind::binary, left->span, left, binary(level + 1));
    left->op = op;
  }
  return left;
}

Node* ExpressionParser::unary() {
  const Token& token = tokens_.current();
  const Nested nested(nesting_);
  check_depth(nesting_, token.span);
  const bool is_minus = token.kind == TokenKind::binary_operator && token.op == Operator::subtract;
  if (!is_minus && !token.is('~') && !token.is('!')) return operand();
  const Token sign = tokens_.take();
  if (sign.is('!')) return parent(Node::Kind::negation, sign.span, checked_condition(unary()));
  return parent(is_minus ? Node::Kind::minus : Node::Kind::complement, sign.span, unary());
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
    Node* inner = logical('|');
    tokens_.expect(')');
    return parent(Node::Kind::parentheses, start, inner);
  }
  if (token.kind == TokenKind::binary_operator && (token.text == "<" || token.text == ">")) {
    const Token sign = tokens_.take();
    tokens_.fail(sign.span, format("`{}` does not take a byte of a value", sign.text),
                 format("write `{}.{}`", token.kind == TokenKind::symbol ? token.span.text() : "[symbol]",
                        sign.text == "<" ? 'l' : 'h'));
  }
  tokens_.fail_expecting("a value");
}

Node* ExpressionParser::named_value() {
  const Token& token = tokens_.current();
  if (const std::optional<model::Register> name = register_named(token.text)) {
    Node* node = leaf(Node::Kind::processor_register);
    node->name = *name;
    return node;
  }
  if (token.is("true") || token.is("false")) return leaf(Node::Kind::boolean);
  if (token.is("cycles")) return leaf(Node::Kind::cycles);
  if (token.is("stack_depth")) return leaf(Node::Kind::stack_depth);
  if (token.is("call_number")) return leaf(Node::Kind::call_number);
  if (token.is("result8") || token.is("result16") || token.is("result32")) {
    Node* node = leaf(Node::Kind::result);
    node->number = parse_digits(node->text.substr(std::string_view("result").size()), 10).value() / 8;
    return node;
  }
  if (const auto found = name_numbers_.find(token.text); found != name_numbers_.end()) {
    Node* node = leaf(Node::Kind::name);
    node->number = static_cast<std::int64_t>(found->second);
    return node;
  }
  if (const Signature* signature = find_signature(function_signatures(), token.text)) return call(*signature);
  if (const auto found = definitions_.find(token.text); found != definitions_.end()) return defined_call(found->second);
  fail_unknown_word();
}

void ExpressionParser::fail_unknown_word() {
  const Token& token = tokens_.current();
  if (is_reserved(token.text)) tokens_.fail_expecting("a value");
  std::vector<std::string_view> words = names_;
  words.insert(words.end(), {"cycles", "true", "false", "stack_depth", "call_number", "interrupt_disable", "let"});
  for (const auto& [name, definition] : definitions_) words.push_back(name);
  for (const auto signatures : {statement_signatures(), function_signatures()}) {
    for (const Signature& signature : signatures) words.push_back(signature.name);
  }
  const std::string near = suggest(token.text, words);
  tokens_.fail(
      token.span, format("unknown word `{}`", token.text),
      near.empty()
          ? format("a symbol stands in brackets, as `[{}]`; a name or definition must stand above its use", token.text)
          : near);
}

}  // namespace test65::formats::suite
