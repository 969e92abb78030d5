#pragma once

// Gives values their meaning: resolves symbols, and makes explicit each read of memory.

#include <map>

#include "formats/suite/c_calls.h"

namespace test65::formats::suite {

/// What the statements and values of a test add up to, its setup's included.
struct Needs {
  /// Counts run from the start of a test, wherever they are asked for.
  model::Block watches{};
  /// The variables of earlier blocks, which their mocks may still use.
  std::size_t variables = 0;
  bool has_racing_call = false;
};

struct Definition {
  struct Lowered {
    const model::Expression* value;
    model::Block watches;
    /// How many expressions one use evaluates, at most.
    std::size_t cost;
  };

  const syntax::Node* head;
  /// Once a test has used it.
  std::optional<Lowered> lowered{};
};
using Definitions = std::map<std::string_view, Definition>;

/// Definitions that use each other twice can double this with every line.
constexpr std::size_t max_definition_cost = 100'000;

struct Context {
  /// Null if a symbol file could not be read; unknown names are then no further mistake.
  const program::Symbols* symbols;
  const Target& target;
  Definitions& definitions;
  Reading& reading;
};

class ValueLowering {
 public:
  using Node = syntax::Node;
  using Expression = model::Expression;

  ValueLowering(const Context& context, Needs& needs)
      : context_(context), pool_(context.reading.plan.expressions), needs_(needs) {}

  const Expression* value(const Node& node);

  /// These are absent, and reported, unless the value uses only numbers and symbols.
  std::optional<std::int64_t> constant(const Node& node);
  std::optional<std::uint16_t> fixed_address(const Node& node);

  /// Of the code at `address`, which is the value of `node`: a symbol, or some distance from one.
  model::Bank bank(const Node& node, std::uint16_t address) const;

  struct CodeAddress {
    const Expression* value = nullptr;
    model::Bank bank = model::any_bank;
    /// Set if the distance from it, and so the bank, is known only at run time.
    const program::Symbol* base = nullptr;
  };
  CodeAddress code_address(const Node& node);

  /// Calls `use` with the program's convention, unless that is not known, which is reported.
  template <typename Use>
  void with_convention(const Node& node, Use use) const {
    try {
      if (context_.symbols != nullptr) use(CallingConvention(*context_.symbols, context_.target));
    } catch (Diagnostic& unknown) {
      unknown.span = node.span;
      report(std::move(unknown));
    }
  }

  /// From `first` to the end of its list.
  const model::Items* items(const Node* first);

  /// Gives the `let` of this name a new slot, which its uses then read.
  std::size_t declare(const Node& name);
  /// The target of the mock whose block this is, for `call_number`.
  const Node* mocked = nullptr;

  void watch(const model::Watch& watch, const Span& span) { needs_.watches.push_back({span, watch}); }
  void report(Diagnostic diagnostic) const { context_.reading.diagnostics.add(std::move(diagnostic)); }

 private:
  const Expression* symbol(const Node& node);
  const Node* base_symbol(const Node& node) const;
  const program::Symbol* cartridge_symbol(const Node* name) const;
  model::Bank checked_bank(const Node& name, const program::Symbol& symbol, std::int64_t value) const;
  const Expression* name(const Node& node);
  const Expression* result(const Node& node);
  const Expression* function(const Node& node);
  const Expression* defined_call(const Node& node);
  const Expression* comparison(const Node& node);
  const Expression* with_operands(Expression::Kind kind, const Node& node);
  const Expression* with_operator(model::Operator op, const Node& node, std::int64_t otherwise = 0);
  const Expression* watched(Expression expression, const Node& address, model::Watch wanted);
  /// Stands in for a value that has a mistake. It is not constant, so it leads to no second complaint.
  const Expression* unknown_value(const Node& node);
  std::shared_ptr<const Bytes> text(const Node& string, model::Encoding encoding) const;
  std::shared_ptr<const Bytes> file(const Node& string);

  Context context_;
  model::ExpressionPool& pool_;
  Needs& needs_;
  /// For each name in scope. Absent in a definition, whose names are parameters.
  std::optional<std::vector<std::size_t>> slots_ = std::vector<std::size_t>();
  /// For each name in scope, the symbol whose bank it stands for, or null.
  std::vector<const Node*> base_symbols_;
  std::size_t cost_ = 0;
};

/// The error for a keyword that the built-in machine cannot carry out.
Diagnostic needs_backend(const syntax::Node& call, bool is_ultimate);

}  // namespace test65::formats::suite
