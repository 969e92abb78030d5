#include "run/assertion.h"

#include "base/format.h"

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

bool reads_memory(const Expression& side) {
  return side.kind == Kind::memory_byte || side.kind == Kind::memory_word || side.kind == Kind::final_byte;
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

std::string describe(const Mismatch& mismatch, const Describer& describer) {
  const std::string found = format("{} is {}", describer.data(mismatch.address), hex_and_decimal(mismatch.found));
  if (!mismatch.other_address) return format("{}, expected {}", found, hex_and_decimal(mismatch.wanted));
  return format("{}, but {} is {}", found, describer.data(*mismatch.other_address), hex_and_decimal(mismatch.wanted));
}

void blame(const Mismatch& mismatch, FailedAssertion& failed) {
  failed.wrong_bytes.push_back(mismatch.address);
  if (mismatch.other_address) failed.wrong_bytes.push_back(*mismatch.other_address);
}

/// Of a word that should equal something, only the bytes that differ.
void blame(const Expression& side, const model::Comparison& comparison, Evaluator& evaluator, FailedAssertion& failed) {
  if (!reads_memory(side)) return;
  const std::uint16_t address = evaluator.address(*side.operands[0]);
  const std::int64_t difference = comparison.op == Operator::equal ? comparison.left ^ comparison.right : -1;
  if (side.kind != Kind::memory_word || model::low_byte_of(difference) != 0) failed.wrong_bytes.push_back(address);
  if (side.kind == Kind::memory_word && model::high_byte_of(difference) != 0)
    failed.wrong_bytes.push_back(address + 1U);
}

FailedAssertion failed_comparison(const model::Assert& assertion, Evaluator& evaluator, const Describer& describer) {
  const Expression& condition = first_comparison(*assertion.condition);
  const Expression& left = *condition.operands[0];
  const model::Comparison comparison{evaluator.value(left), condition.op, evaluator.value(*condition.operands[1])};
  const bool is_wide = left.kind == Kind::memory_word || std::max(comparison.left, comparison.right) > 0xFF;
  const Notation notation{assertion.unit, is_wide ? 4 : 2};
  const bool is_named = !assertion.subject.empty();
  FailedAssertion failed{{.kind = model::Failure::Kind::assertion,
                          .span = is_named ? assertion.condition->span : left.span,
                          .label = format("{}{}is {}, expected {}", assertion.subject, is_named ? " " : "",
                                          notation(comparison.left), wanted(*assertion.condition, notation, evaluator)),
                          .comparison = comparison}};
  if (const std::optional<Mismatch> mismatch = evaluator.take_mismatch()) {
    failed.failure.notes.push_back(describe(*mismatch, describer));
    blame(*mismatch, failed);
  }
  blame(left, comparison, evaluator, failed);
  blame(*condition.operands[1], comparison, evaluator, failed);
  return failed;
}

}  // namespace

std::optional<FailedAssertion> check_assertion(const model::Assert& assertion, Evaluator& evaluator,
                                               const Describer& describer) {
  const Expression& condition = *assertion.condition;
  evaluator.take_mismatch();
  if (assertion.only_if != nullptr && evaluator.value(*assertion.only_if) == 0) return std::nullopt;
  if (evaluator.value(condition) != 0) return std::nullopt;
  FailedAssertion failed;
  if (condition.kind == Kind::binary || is_compound(condition)) {
    failed = failed_comparison(assertion, evaluator, describer);
  } else {
    const Mismatch mismatch = evaluator.take_mismatch().value();
    failed.failure = {model::Failure::Kind::assertion, condition.span, describe(mismatch, describer)};
    blame(mismatch, failed);
  }
  failed.failure.text = assertion.text;
  return failed;
}

}  // namespace test65::run
