#pragma once

// Statements, values and argument lists. Each method throws SyntaxError at the first mistake.

#include "formats/suite/signatures.h"
#include "formats/suite/token_stream.h"

namespace test65::formats::suite {

/// How deep one expression may be, counting each parenthesis and each operator of a chain.
constexpr std::size_t max_expression_depth = 256;

class ExpressionParser {
 public:
  ExpressionParser(TokenStream& tokens, std::deque<syntax::Node>& nodes) : tokens_(tokens), nodes_(nodes) {}

  const syntax::Node* statement();

  /// The keyword in hand, and its arguments in parentheses.
  syntax::Node* call(const Signature& signature);

  /// The keyword in hand, alone.
  syntax::Node* keyword();

 private:
  using Node = syntax::Node;

  Node* condition();
  Node* value();
  Node* binary(int loosest);
  Node* operand();
  Node* primary();
  Node* named_value();
  Node* argument(Argument kind, const Signature& signature);
  Node* option(const Signature& signature, const Node& call);
  void expect_in(const Signature& signature, char punctuation);

  Node* leaf(Node::Kind kind);
  /// It runs from `start` to the last token taken.
  Node* parent(Node::Kind kind, const Span& start, Node* first, Node* second = nullptr);
  void check_depth(std::size_t depth, const Span& span);

  TokenStream& tokens_;
  std::deque<Node>& nodes_;
  std::size_t nesting_ = 0;
};

}  // namespace test65::formats::suite
