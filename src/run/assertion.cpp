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

bool reads_memory(const Expression& side) { return side.kind == Kind::memory_byte || side.kind == Kind::memory_word; }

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
  if (side.kind == Kind::memory_byte || model::low_byte_of(difference) != 0) failed.wrong_bytes.push_back(address);
  if (side.kind == Kind::memory_word && model::high_byte_of(difference) != 0)
    failed.wrong_bytes.push_back(address + 1U);
}

FailedAssertion failed_comparison(const Expression& condition, const model::Comparison& comparison,
                                  Evaluator& evaluator, const Describer& describer) {
  const Expression& left = *condition.operands[0];
  const bool is_wide = left.kind == Kind::memory_word || std::max(comparison.left, comparison.right) > 0xFF;
  const int digits = is_wide ? 4 : 2;
  FailedAssertion failed{{.kind = model::Failure::Kind::assertion,
                          .span = left.span,
                          .label = format("is {}, expected {}{}", hex_and_decimal(comparison.left, digits),
                                          expectation(comparison.op), hex_and_decimal(comparison.right, digits)),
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
  FailedAssertion failed;
  if (condition.kind == Kind::binary) {
    const model::Comparison comparison{evaluator.value(*condition.operands[0]), condition.op,
                                       evaluator.value(*condition.operands[1])};
    if (model::apply(comparison.op, comparison.left, comparison.right) == 1) return std::nullopt;
    failed = failed_comparison(condition, comparison, evaluator, describer);
  } else {
    if (evaluator.value(condition) == 1) return std::nullopt;
    const Mismatch mismatch = evaluator.take_mismatch().value();
    failed.failure = {model::Failure::Kind::assertion, condition.span, describe(mismatch, describer)};
    blame(mismatch, failed);
  }
  failed.failure.text = assertion.text;
  return failed;
}

}  // namespace test65::run
