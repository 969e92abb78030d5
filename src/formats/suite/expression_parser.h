#pragma once

// Statements, values and argument lists, and the names that are in scope for them. Each method throws SyntaxError at
// the first mistake.

#include <map>

#include "formats/suite/signatures.h"
#include "formats/suite/token_stream.h"

namespace test65::formats::suite {

/// How deep one expression may be, counting each parenthesis, each operator of a chain, and the definitions it uses.
constexpr std::size_t max_expression_depth = 256;

class ExpressionParser {
 public:
  using Node = syntax::Node;

  ExpressionParser(TokenStream& tokens, std::deque<Node>& nodes) : tokens_(tokens), nodes_(nodes) {}

  /// Without the block that may follow a `mock` or `forall`.
  Node* statement();
  void add_block(Node& owner, const Node* first_statement);

  /// The keyword in hand, and its arguments in parentheses.
  Node* call(const Signature& signature);
  /// The keyword in hand, alone.
  Node* keyword();
  Node* definition();

  void begin_suite() { definitions_.clear(); }
  std::size_t name_count() const { return names_.size(); }
  void forget_names(std::size_t count_to_keep);

 private:
  struct Definition {
    std::size_t parameters = 0;
    /// Null if it has a mistake.
    const Node* value = nullptr;
  };

  /// Adds operands to a node, one after another.
  class Operands {
   public:
    explicit Operands(Node& node) : node_(node), end_(&node.first) {}
    void add(Node* operand);

   private:
    Node& node_;
    const Node** end_;
  };

  // expression_parser.cpp
  Node* condition();
  Node* logical(char joiner);
  Node* comparison();
  Node* value();
  Node* binary(int loosest);
  Node* unary();
  Node* operand();
  Node* primary();
  Node* named_value();
  bool is_condition(const Node& node) const;
  Node* checked_condition(Node* node);
  [[noreturn]] void fail_unknown_word();

  Node* leaf(Node::Kind kind);
  /// It runs from `start` to the last token taken.
  Node* parent(Node::Kind kind, const Span& start, Node* first, Node* second = nullptr);
  void check_depth(std::size_t depth, const Span& span);

  // call_parser.cpp
  Node* argument(Argument kind, const Signature& signature);
  Node* item();
  bool at_option(const Signature& signature) const;
  Node* list(Argument kind, const Signature& signature);
  Node* option(const Signature& signature, const Node& call);
  Node* defined_call(const Definition& definition);
  Node* let();
  Node* domain(const Signature& signature);
  Node* new_name();
  void expect_in(const Signature& signature, char punctuation);
  void declare(Node& name);

  TokenStream& tokens_;
  std::deque<Node>& nodes_;
  std::size_t nesting_ = 0;
  std::map<std::string_view, Definition> definitions_;
  /// Those in scope, in the order of their declarations, and each one's place in that order.
  std::vector<std::string_view> names_;
  std::map<std::string_view, std::size_t> name_numbers_;
};

}  // namespace test65::formats::suite
