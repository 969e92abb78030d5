#pragma once

#include "formats/json/merging.h"
#include "formats/json/values.h"

namespace test65::formats::json {

/// A test's `expected`, with its templates put in.
class Expected {
 public:
  explicit Expected(ValueReader& values) : values_(values), scope_(values.scope), pool_(values.pool) {}

  void read(const Node& node);

  /// What must be counted while the routine runs.
  void add_watches(model::Block& block) const;
  /// The stack's checks begin at `stack_pointer`, just below the entry frame.
  void add_assertions(std::uint8_t stack_pointer, model::Block& block);

  /// Null unless the test asks about timeouts.
  const model::Expression* timeout_condition();

 private:
  using Expression = model::Expression;
  using Unit = model::Assert::Unit;

  /// One key of a check: an operator with its operand, or `anyOf` with its checks.
  struct Clause {
    std::optional<model::Operator> op;
    const Expression* operand = nullptr;
    std::vector<std::vector<Clause>> any_of{};
    const Node* node = nullptr;

    bool operator==(const Clause& other) const {
      return op == other.op && model::same_value(operand, other.operand) && any_of == other.any_of;
    }
  };
  using Check = std::vector<Clause>;

  /// A value whose checks merge operator by operator.
  struct Subject {
    Expression::Kind kind;
    model::Register name;

    auto operator<=>(const Subject&) const = default;
  };
  struct Merged {
    std::string subject{};
    Unit unit = Unit::number;
    std::map<std::optional<model::Operator>, Setting<Clause>> clauses{};
  };

  Check check(const Node& node, Unit unit);
  const Expression* operand(const Node& node, Unit unit);
  void merge_check(const Node& node, const Subject& subject, std::string name, Unit unit, Via via);

  void read_registers(const Node& node, Via via);
  void read_stack(const Node& node, Via via);
  void read_memory(const Node& item);
  void read_count(const Address& address, const Node& node, bool is_of_reads);
  void read_history(const Address& address, const Node& list);
  void watch(const Address& address, const Node& node, model::Watch watch);

  const Expression* condition(const Expression* value, const Clause& clause);
  const Expression* joined(Expression::Kind kind, std::span<const Expression* const> conditions, const Span& span);
  void assert_all(const Expression* value, const Check& check, const model::Assert& wording, model::Block& block);
  void add_stack_assertions(std::uint8_t stack_pointer, model::Block& block);

  ValueReader& values_;
  Scope& scope_;
  model::ExpressionPool& pool_;
  std::map<Subject, Merged> merged_;
  std::optional<Setting<std::vector<Check>>> stack_;
  model::Block watches_;
  model::Block memory_;
};

}  // namespace test65::formats::json
