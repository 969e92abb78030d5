#include "run/assertion.h"

#include <algorithm>

#include "base/format.h"
#include "run/row_report.h"

namespace test65::run {
namespace {

using model::Expression;
using model::Operator;
using Kind = Expression::Kind;

std::string_view expectation(Operator op) {
  switch (op) {
    case Operator::not_equal: return "anything but ";
    case Operator::less: return "less than ";
    case Operator::less_or_equal: return "at most ";
    case Operator::greater: return "more than ";
    case Operator::greater_or_equal: return "at least ";
    default: return "";
  }
}

/// How many bytes of memory the value is.
std::size_t memory_size(const Expression& side) {
  return side.kind == Kind::memory_double_word                             ? 4
         : side.kind == Kind::memory_word                                  ? 2
         : side.kind == Kind::memory_byte || side.kind == Kind::final_byte ? 1
                                                                           : 0;
}

bool is_compound(const Expression& condition) { return condition.kind == Kind::both || condition.kind == Kind::either; }

const Expression& first_comparison(const Expression& condition) {
  return is_compound(condition) ? first_comparison(*condition.operands[0]) : condition;
}

/// How the numbers of one assertion are written.
struct Notation {
  model::Assert::Unit unit;
  int digits;

  std::string operator()(std::int64_t number) const {
    if (unit == model::Assert::Unit::truth) return number != 0 ? "true" : "false";
    return unit == model::Assert::Unit::count ? std::to_string(number) : hex_and_decimal(number, digits);
  }
};

/// "$05 (5) or (at least $10 (16) and less than $20 (32))".
std::string wanted(const Expression& condition, const Notation& notation, Evaluator& evaluator) {
  if (!is_compound(condition))
    return std::string(expectation(condition.op)) + notation(evaluator.value(*condition.operands[1]));
  const auto part = [&](const Expression& inner) {
    const std::string text = wanted(inner, notation, evaluator);
    return is_compound(inner) && inner.kind != condition.kind ? format("({})", text) : text;
  };
  return format("{} {} {}", part(*condition.operands[0]), condition.kind == Kind::both ? "and" : "or",
                part(*condition.operands[1]));
}

/// Says why a condition is false.
class Explainer {
 public:
  Explainer(const model::Assert& assertion, Evaluator& evaluator, const Describer& describer)
      : assertion_(assertion), evaluator_(evaluator), describer_(describer) {}

  FailedAssertion explain(const Expression& condition) {
    FailedAssertion failed{{.kind = model::Failure::Kind::assertion, .span = condition.span}};
    if (condition.kind == Kind::binary || !assertion_.subject.empty()) {
      explain_comparison(condition, failed);
    } else if (is_check(condition)) {
      failed.failure.label = add_rows(condition, failed);
    } else if (condition.kind == Kind::both) {
      return explain(*condition.operands[evaluator_.value(*condition.operands[0]) == 0 ? 0 : 1]);
    } else if (condition.kind == Kind::either) {
      failed.failure.label = "none of these holds";
      explain_alternatives(condition, failed);
    } else if (condition.kind == Kind::negation) {
      explain_negation(*condition.operands[0], failed);
    } else {
      failed.failure.label = condition.kind == Kind::processor_register ? "is clear" : "is false";
    }
    return failed;
  }

 private:
  std::string add_rows(const Expression& check, FailedAssertion& failed) {
    RowReport report = report_rows(check, evaluator_.rows(check), describer_);
    std::ranges::move(report.notes, std::back_inserter(failed.failure.notes));
    for (const std::uint16_t address : report.wrong_bytes) blame(address, failed);
    return report.label;
  }

  static void blame(std::uint16_t address, FailedAssertion& failed) {
    if (std::ranges::count(failed.wrong_bytes, address) == 0) failed.wrong_bytes.push_back(address);
  }

  /// Of a number that should equal something, only the bytes that differ.
  void blame(const Expression& side, const model::Comparison& comparison, FailedAssertion& failed) {
    if (is_check(side) && evaluator_.value(side) == 0) failed.failure.notes.push_back(add_rows(side, failed));
    const std::size_t size = memory_size(side);
    const std::int64_t difference =
        comparison.op == Operator::equal && size > 1 ? comparison.left ^ comparison.right : -1;
    for (std::size_t index = 0; index < size; ++index) {
      if (model::low_byte_of(difference >> (8 * index)) != 0)
        blame(static_cast<std::uint16_t>(evaluator_.address(*side.operands[0]) + index), failed);
    }
  }

  void explain_comparison(const Expression& whole, FailedAssertion& failed) {
    const Expression& first = first_comparison(whole);
    const Expression& left = *first.operands[0];
    const model::Comparison comparison{evaluator_.value(left), first.op, evaluator_.value(*first.operands[1])};
    const int digits =
        std::max(2 * static_cast<int>(memory_size(left)), std::max(comparison.left, comparison.right) > 0xFF ? 4 : 2);
    const Notation notation{assertion_.unit, digits};
    const bool is_named = !assertion_.subject.empty();
    failed.failure.span = is_named ? whole.span : left.span;
    failed.failure.label = format("{}{}is {}, expected {}", assertion_.subject, is_named ? " " : "",
                                  notation(comparison.left), wanted(whole, notation, evaluator_));
    failed.failure.comparison = comparison;
    blame(left, comparison, failed);
    blame(*first.operands[1], comparison, failed);
  }

  void explain_alternatives(const Expression& condition, FailedAssertion& failed) {
    if (condition.kind == Kind::either) {
      for (const Expression* part : std::span(condition.operands).first(2)) explain_alternatives(*part, failed);
      return;
    }
    const FailedAssertion part = explain(condition);
    failed.failure.notes.push_back(format("`{}` {}", part.failure.span.text(), part.failure.label));
    for (const std::uint16_t address : part.wrong_bytes) blame(address, failed);
  }

  void explain_negation(const Expression& held, FailedAssertion& failed) {
    failed.failure.span = held.span;
    failed.failure.label = held.kind == Kind::processor_register ? "is set" : "is true";
    if (held.kind != Kind::binary) return;
    failed.failure.label +=
        format(": the left is {} and the right {}", hex_and_decimal(evaluator_.value(*held.operands[0])),
               hex_and_decimal(evaluator_.value(*held.operands[1])));
  }

  const model::Assert& assertion_;
  Evaluator& evaluator_;
  const Describer& describer_;
};

}  // namespace

FailedAssertion explain_failure(const model::Assert& assertion, Evaluator& evaluator, const Describer& describer) {
  FailedAssertion failed = Explainer(assertion, evaluator, describer).explain(*assertion.condition);
  failed.failure.text = assertion.text;
  return failed;
}

}  // namespace test65::run
