#include "formats/suite/statement_lowering.h"

#include "base/format.h"
#include "formats/suite/lexer.h"

namespace test65::formats::suite {
namespace {

using model::Expression;
using model::Operator;
using syntax::Builtin;
using syntax::Node;
using Width = model::Store::Width;

/// `[slots] + 2`, but not `[end] - [start]` or `2 + 3`.
bool is_location_sum(const Node& node) {
  if (node.kind != Node::Kind::binary || (node.op != Operator::add && node.op != Operator::subtract)) return false;
  if (node.op == Operator::subtract && node.operand(1).kind == Node::Kind::symbol) return false;
  const Node& left = node.operand(0);
  return left.kind == Node::Kind::symbol || (left.kind == Node::Kind::number && left.number > 0xFF) ||
         is_location_sum(left);
}

/// On the left of a comparison, these stand for the byte at that address.
bool is_location(const Node& node) {
  return node.kind == Node::Kind::number || node.kind == Node::Kind::symbol || is_location_sum(node);
}

/// `$00ff`, which its author may mean as a word.
bool is_wide_hex_literal(const Node& node) {
  const std::size_t prefix = node.text.find_first_of("$xX");
  return node.kind == Node::Kind::number && prefix != std::string_view::npos && node.text.size() - prefix > 3;
}

bool uses_only_constants(const Node& node) {
  using enum Node::Kind;
  if (node.kind == number || node.kind == boolean || node.kind == symbol) return true;
  if (node.kind == binary) return uses_only_constants(node.operand(0)) && uses_only_constants(node.operand(1));
  return (node.kind == parentheses || node.kind == low_byte || node.kind == high_byte) &&
         uses_only_constants(*node.first);
}

}  // namespace

Diagnostic needs_backend(const Node& call, bool is_ultimate) {
  return {.trouble = Trouble::needs_backend,
          .span = span_of(*call.span.file, call.text),
          .message = format("`{}` needs {}", call.text,
                            is_ultimate ? "the `u64sim` back end, which test65 does not have" : "a remote back end"),
          .label = "the `sim` back end cannot carry this out"};
}

model::Block StatementLowering::block(std::span<const Node* const> statements) {
  model::Block lowered;
  lowered.reserve(statements.size());
  for (const Node* statement : statements) {
    if (std::optional<Action> meaning = action(*statement)) lowered.push_back({statement->span, std::move(*meaning)});
  }
  return lowered;
}

std::optional<StatementLowering::Action> StatementLowering::action(const Node& node) {
  if (node.kind == Node::Kind::assignment) return assignment(node.operand(0), node.operand(1));
  const auto argument = [&](std::size_t index) { return value(node.operand(index)); };
  switch (node.builtin) {
    case Builtin::jsr: return call(node);
    case Builtin::assert: return model::Assert{argument(0), unescape(node.operand(1).text)};
    case Builtin::memfill: return model::Fill{argument(0), argument(1), argument(2)};
    case Builtin::memdump: return model::Dump{argument(0), argument(1)};
    case Builtin::poke: return model::Store{Width::byte, argument(0), argument(1)};
    default: refuse(node); return std::nullopt;
  }
}

std::optional<StatementLowering::Action> StatementLowering::assignment(const Node& target, const Node& source) {
  switch (target.kind) {
    case Node::Kind::processor_register: return model::SetRegister{target.name, value(source)};
    case Node::Kind::byte: return model::Store{Width::byte, value(*target.first), value(source)};
    case Node::Kind::word: return model::Store{Width::word, value(*target.first), value(source)};
    case Node::Kind::cycles:
      diagnostics_.add({.span = target.span, .message = "`cycles` cannot be assigned"});
      return std::nullopt;
    default:
      return model::Store{is_wide_hex_literal(source) ? Width::by_value_or_word : Width::by_value, value(target),
                          value(source)};
  }
}

model::Call StatementLowering::call(const Node& node) {
  const Node* stop = node.option("stop_on_address");
  if (stop != nullptr && node.option("stop_on_rts") != nullptr) {
    diagnostics_.add({.span = node.span,
                      .message = "`jsr` has both `stop_on_rts` and `stop_on_address`",
                      .help = "keep the one that says where the call ends"});
  }
  return {value(node.operand(0)), stop != nullptr ? value(*stop) : nullptr,
          node.option_or("stop_on_rts", stop == nullptr) ? model::Call::ClosingRts::ends_call
                                                         : model::Call::ClosingRts::needs_caller,
          node.option_or("fail_on_brk", true) ? model::Call::Brk::fault : model::Call::Brk::ends_call};
}

std::optional<std::int64_t> StatementLowering::constant(const Node& node) {
  if (!uses_only_constants(node)) {
    diagnostics_.add({.span = node.span, .message = "only numbers and symbols can be used here"});
    return std::nullopt;
  }
  const std::size_t errors = diagnostics_.attempts();
  const Expression* result = value(node);
  if (result->kind == Expression::Kind::constant) return result->number;
  if (symbols_ != nullptr && diagnostics_.attempts() == errors) {
    diagnostics_.add({.span = node.span, .message = "this divides by zero"});
  }
  return std::nullopt;
}

const Expression* StatementLowering::value(const Node& node) {
  using Kind = Expression::Kind;
  switch (node.kind) {
    case Node::Kind::symbol: return symbol(node);
    case Node::Kind::processor_register:
      return pool_.add({.kind = Kind::processor_register, .name = node.name, .span = node.span});
    case Node::Kind::cycles: return pool_.add({.kind = Kind::cycles, .span = node.span});
    case Node::Kind::parentheses: return value(*node.first);
    case Node::Kind::binary:
      return model::is_comparison(node.op) ? comparison(node) : with_operands(Kind::binary, node);
    case Node::Kind::low_byte: return with_operands(Kind::low_byte, node);
    case Node::Kind::high_byte: return with_operands(Kind::high_byte, node);
    case Node::Kind::byte: return with_operands(Kind::memory_byte, node);
    case Node::Kind::word: return with_operands(Kind::memory_word, node);
    case Node::Kind::call: return function(node);
    default: return pool_.constant(node.number, node.span);
  }
}

const Expression* StatementLowering::with_operands(Expression::Kind kind, const Node& node) {
  Expression expression{.kind = kind, .op = node.op, .span = node.span};
  std::size_t count = 0;
  for (const Node* operand = node.first; operand != nullptr; operand = operand->next) {
    expression.operands.at(count++) = value(*operand);
  }
  return pool_.add(expression);
}

const Expression* StatementLowering::unknown_value(const Node& node) {
  return pool_.add({.kind = Expression::Kind::cycles, .span = node.span});
}

const Expression* StatementLowering::symbol(const Node& node) {
  if (symbols_ == nullptr || diagnostics_.is_full()) return unknown_value(node);
  auto found = symbols_->resolve(node.text, span_of(*node.span.file, node.text));
  if (const auto* known = std::get_if<const program::Symbol*>(&found))
    return pool_.constant((*known)->value, node.span);
  diagnostics_.add(std::get<Diagnostic>(std::move(found)));
  return unknown_value(node);
}

const Expression* StatementLowering::function(const Node& node) {
  switch (node.builtin) {
    case Builtin::peekbyte: return with_operands(Expression::Kind::memory_byte, node);
    case Builtin::peekword: return with_operands(Expression::Kind::memory_word, node);
    case Builtin::memchk: return with_operands(Expression::Kind::range_is_filled, node);
    case Builtin::memcmp: return with_operands(Expression::Kind::ranges_match, node);
    default: refuse(node); return unknown_value(node);
  }
}

const Expression* StatementLowering::comparison(const Node& node) {
  const Node& written = node.operand(0);
  const Expression* left = value(written);
  const Expression* right = value(node.operand(1));
  if (is_location(written)) {
    left = pool_.add({.kind = Expression::Kind::memory_byte, .operands = {left}, .span = written.span});
    if (right->kind == Expression::Kind::constant && (right->number < 0 || right->number > 0xFF)) {
      diagnostics_.add({.span = written.span,
                        .message = format("one byte of memory is compared with {}", hex_and_decimal(right->number, 4)),
                        .label = "reads one byte, which is always 0 to 255",
                        .help = format("write `{0}.w` to read a word, or `({0})` to compare the address itself",
                                       written.span.text())});
    }
  }
  return pool_.binary(node.op, left, right, node.span);
}

void StatementLowering::refuse(const Node& node) {
  diagnostics_.add(needs_backend(node, node.builtin == Builtin::uci));
}

}  // namespace test65::formats::suite
