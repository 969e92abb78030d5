#pragma once

// Gives statements and values their meaning: resolves symbols, and makes explicit each read of memory.

#include "base/diagnostic.h"
#include "formats/suite/syntax.h"

namespace test65::formats::suite {

class StatementLowering {
 public:
  /// `symbols` is null if a symbol file could not be read; unknown names are then no further mistake.
  StatementLowering(const program::Symbols* symbols, model::ExpressionPool& pool, Diagnostics& diagnostics)
      : symbols_(symbols), pool_(pool), diagnostics_(diagnostics) {}

  model::Block block(std::span<const syntax::Node* const> statements);

  /// Absent, and reported, unless the value uses only numbers and symbols.
  std::optional<std::int64_t> constant(const syntax::Node& node);

 private:
  using Node = syntax::Node;
  using Expression = model::Expression;
  using Action = model::Statement::Action;

  std::optional<Action> action(const Node& node);
  std::optional<Action> assignment(const Node& target, const Node& source);
  model::Call call(const Node& node);

  const Expression* value(const Node& node);
  const Expression* symbol(const Node& node);
  const Expression* function(const Node& node);
  const Expression* comparison(const Node& node);
  const Expression* with_operands(Expression::Kind kind, const Node& node);
  /// Stands in for a value that has a mistake. It is not constant, so it leads to no second complaint.
  const Expression* unknown_value(const Node& node);
  void refuse(const Node& node);

  const program::Symbols* symbols_;
  model::ExpressionPool& pool_;
  Diagnostics& diagnostics_;
};

/// The error for a keyword that the built-in machine cannot carry out.
Diagnostic needs_backend(const syntax::Node& call, bool is_ultimate);

}  // namespace test65::formats::suite
