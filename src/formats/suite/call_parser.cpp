// The part of ExpressionParser that reads argument lists, and what declares names.

#include <algorithm>

#include "base/text.h"
#include "formats/suite/expression_parser.h"

namespace test65::formats::suite {

using syntax::Node;
using TokenKind = Token::Kind;

void ExpressionParser::Operands::add(Node* operand) {
  node_.depth = std::max(node_.depth, static_cast<std::uint16_t>(operand->depth + 1));
  *std::exchange(end_, &operand->next) = operand;
}

Node* ExpressionParser::keyword() { return leaf(Node::Kind::call); }

void ExpressionParser::add_block(Node& owner, const Node* first_statement) {
  Node& block = nodes_.emplace_back(Node{.kind = Node::Kind::list, .span = owner.span, .first = first_statement});
  block.next = std::exchange(owner.first, &block);
}

void ExpressionParser::expect_in(const Signature& signature, char punctuation) {
  if (tokens_.take_if(punctuation)) return;
  tokens_.fail_expecting(format("`{}`", punctuation), format("the form is {}", signature.example));
}

Node* ExpressionParser::call(const Signature& signature) {
  Node* node = keyword();
  node->builtin = signature.builtin;
  Operands operands(*node);
  const bool has_options = signature.options[0].argument != Argument::none;
  expect_in(signature, '(');
  for (const Argument kind : signature.arguments) {
    if (kind == Argument::items) {
      while (tokens_.take_if(',')) operands.add(item());
    } else if (kind == Argument::domains) {
      operands.add(domain(signature));
      while (tokens_.take_if(',')) operands.add(at_option(signature) ? option(signature, *node) : domain(signature));
    } else if (kind == Argument::c_arguments) {
      while (tokens_.take_if(',')) {
        const Token& token = tokens_.current();
        const Signature* typed =
            token.kind == TokenKind::word ? find_signature(c_argument_signatures(), token.text) : nullptr;
        if (typed == nullptr && !at_option(signature))
          tokens_.fail_expecting("an argument with its type", format("the form is {}", signature.example));
        operands.add(typed != nullptr ? call(*typed) : option(signature, *node));
      }
    } else if (kind == Argument::optional_string) {
      if (!tokens_.take_if(',')) break;
      const bool is_left_out = has_options && tokens_.current().kind != TokenKind::string;
      operands.add(is_left_out ? option(signature, *node) : argument(Argument::string, signature));
    } else if (kind != Argument::none) {
      if (node->first != nullptr) expect_in(signature, ',');
      operands.add(argument(kind, signature));
    }
  }
  while (has_options && (node->first == nullptr ? !tokens_.current().is(')') : tokens_.take_if(',')))
    operands.add(option(signature, *node));
  expect_in(signature, ')');
  node->span = node->span.through(tokens_.previous());
  return node;
}

bool ExpressionParser::at_option(const Signature& signature) const {
  return std::ranges::any_of(
      signature.options, [&](const Option& known) { return !known.name.empty() && tokens_.current().is(known.name); });
}

/// A `let` whose value is a list, or a range that may have a step as its third operand.
Node* ExpressionParser::domain(const Signature& signature) {
  Node* name = new_name();
  declare(*name);
  expect_in(signature, '=');
  if (tokens_.current().is('{')) return parent(Node::Kind::let, name->span, name, list(Argument::value, signature));
  Node* first = value();
  if (!tokens_.take_if('.')) tokens_.fail_expecting("`..`", format("the form is {}", signature.example));
  Node* last = value();
  if (tokens_.take_if("step")) last->next = value();
  return parent(Node::Kind::let, name->span, name, parent(Node::Kind::range, first->span, first, last));
}

Node* ExpressionParser::option(const Signature& signature, const Node& call) {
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
  std::vector<std::string_view> names;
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
  const auto require = [&](bool is_there, std::string_view what) {
    if (!is_there) tokens_.fail_expecting(what, format("the form is {}", signature.example));
  };
  switch (kind) {
    case Argument::condition: return condition();
    case Argument::string: require(token.kind == TokenKind::string, "a string"); return leaf(Node::Kind::string);
    case Argument::number: require(token.kind == TokenKind::number, "a number"); return leaf(Node::Kind::number);
    case Argument::boolean:
      require(token.is("true") || token.is("false"), "`true` or `false`");
      return leaf(Node::Kind::boolean);
    case Argument::interrupt:
      require(token.is("nmi") || token.is("irq"), "`nmi` or `irq`");
      return leaf(Node::Kind::name);
    case Argument::processor_register:
      require(token.kind == TokenKind::word && register_named(token.text), "a register or flag");
      return named_value();
    case Argument::register_list:
    case Argument::range_list: return list(kind, signature);
    default: return value();
  }
}

Node* ExpressionParser::item() {
  const Token& token = tokens_.current();
  if (token.kind == TokenKind::string) return leaf(Node::Kind::string);
  const Signature* data = token.kind == TokenKind::word ? find_signature(data_signatures(), token.text) : nullptr;
  return data != nullptr ? call(*data) : value();
}

Node* ExpressionParser::list(Argument kind, const Signature& signature) {
  if (!tokens_.current().is('{'))
    tokens_.fail_expecting(
        "`{`", kind == Argument::range_list ? "write `{[buffer]..[buffer] + 15, [count]}`" : "write `{x, y}`");
  Node* node = leaf(Node::Kind::list);
  Operands operands(*node);
  try {
    while (node->first == nullptr ? !tokens_.current().is('}') : tokens_.take_if(',')) {
      Node* element =
          argument(kind == Argument::register_list ? Argument::processor_register : Argument::value, signature);
      operands.add(kind == Argument::range_list && tokens_.take_if('.')
                       ? parent(Node::Kind::range, element->span, element, value())
                       : element);
    }
    tokens_.expect('}');
  } catch (const SyntaxError&) {
    // Otherwise its brace would be taken for the end of the test.
    while (!tokens_.at_end() && !tokens_.current().starts_line && !tokens_.take().is('}')) {
    }
    throw;
  }
  node->span = node->span.through(tokens_.previous());
  return node;
}

Node* ExpressionParser::new_name() {
  const Token& token = tokens_.current();
  if (token.kind != TokenKind::word) tokens_.fail_expecting("a name");
  if (is_reserved(token.text)) {
    tokens_.fail(token.span, format("`{}` cannot be a name, since it is {}", token.text,
                                    register_named(token.text) ? "a register or flag" : "a word of the language"));
  }
  if (name_numbers_.contains(token.text) || definitions_.contains(token.text))
    tokens_.fail(token.span, format("`{}` is already a name here", token.text));
  return leaf(Node::Kind::name);
}

void ExpressionParser::declare(Node& name) {
  name.number = static_cast<std::int64_t>(names_.size());
  name_numbers_.emplace(name.text, names_.size());
  names_.push_back(name.text);
}

void ExpressionParser::forget_names(std::size_t count_to_keep) {
  for (; names_.size() > count_to_keep; names_.pop_back()) name_numbers_.erase(names_.back());
}

Node* ExpressionParser::let() {
  const Span start = tokens_.take().span;
  Node* name = new_name();
  try {
    tokens_.expect('=');
    Node* node = parent(Node::Kind::let, start, name, value());
    declare(*name);
    return node;
  } catch (const SyntaxError&) {
    // So that its uses are no further mistake.
    declare(*name);
    throw;
  }
}

Node* ExpressionParser::definition() {
  tokens_.take();
  Node* node = new_name();
  node->kind = Node::Kind::defined_call;
  Operands operands(*node);
  Definition definition;
  const auto finish = [&] {
    forget_names(0);
    definitions_.emplace(node->text, definition);
  };
  try {
    tokens_.expect('(');
    for (; definition.parameters == 0 ? !tokens_.current().is(')') : tokens_.take_if(','); ++definition.parameters)
      declare(*new_name());
    tokens_.expect(')');
    tokens_.expect('=');
    Node* body = value();
    const Token& next = tokens_.current();
    if (next.is('&') || next.is('|') || (next.kind == TokenKind::binary_operator && model::is_comparison(next.op)))
      tokens_.fail(next.span, "a condition is a value only in parentheses", "write `define small(p) = (p < 10)`");
    operands.add(body);
    definition.value = body;
  } catch (const SyntaxError&) {
    finish();
    throw;
  }
  finish();
  return node;
}

Node* ExpressionParser::defined_call(const Definition& definition) {
  Node* node = leaf(Node::Kind::defined_call);
  Operands operands(*node);
  std::size_t count = 0;
  tokens_.expect('(');
  for (; count == 0 ? !tokens_.current().is(')') : tokens_.take_if(','); ++count) operands.add(value());
  tokens_.expect(')');
  node->span = node->span.through(tokens_.previous());
  if (definition.value == nullptr) return node;
  if (count != definition.parameters)
    tokens_.fail(node->span,
                 format("`{}` takes {}, not {}", node->text, counted(definition.parameters, "value"), count));
  node->depth = std::max(node->depth, static_cast<std::uint16_t>(definition.value->depth + 1));
  check_depth(node->depth, node->span);
  return node;
}

}  // namespace test65::formats::suite
