#include "formats/suite/value_lowering.h"

#include "base/format.h"
#include "base/text.h"
#include "formats/suite/lexer.h"
#include "formats/suite/paths.h"
#include "model/encoding.h"

namespace test65::formats::suite {
namespace {

using model::Expression;
using model::Operator;
using syntax::Builtin;
using syntax::Node;
using Kind = Expression::Kind;

/// So that a report can show what came after the expected writes or calls.
constexpr std::size_t extra_history = 16;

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

bool uses_only_constants(const Node& node) {
  using enum Node::Kind;
  if (node.kind == number || node.kind == boolean || node.kind == symbol) return true;
  if (node.kind == binary)
    return !model::is_comparison(node.op) && uses_only_constants(node.operand(0)) &&
           uses_only_constants(node.operand(1));
  const bool wraps_one = node.kind == parentheses || node.kind == low_byte || node.kind == high_byte ||
                         node.kind == minus || node.kind == complement;
  return wraps_one && uses_only_constants(*node.first);
}

bool uses_a_name_or_count(const Node& node) {
  for (const Node* operand = node.first; operand != nullptr; operand = operand->next) {
    if (uses_a_name_or_count(*operand)) return true;
  }
  const bool is_count =
      node.kind == Node::Kind::call &&
      (node.builtin == Builtin::calls || node.builtin == Builtin::read_count || node.builtin == Builtin::write_count);
  return is_count || node.kind == Node::Kind::name || node.kind == Node::Kind::call_number ||
         node.kind == Node::Kind::stack_depth || node.kind == Node::Kind::result;
}

bool is_decimal(const Node& node) { return node.kind == Node::Kind::number && parse_digits(node.text, 10).has_value(); }

}  // namespace

Diagnostic needs_backend(const Node& call, bool is_ultimate) {
  return {.trouble = Trouble::needs_backend,
          .span = span_of(*call.span.file, call.text),
          .message = format("`{}` needs {}", call.text,
                            is_ultimate ? "the `u64sim` back end, which test65 does not have" : "a remote back end"),
          .label = "the `sim` back end cannot carry this out"};
}

std::optional<std::int64_t> ValueLowering::constant(const Node& node) {
  if (!uses_only_constants(node)) {
    report({.span = node.span, .message = "only numbers and symbols can be used here"});
    return std::nullopt;
  }
  const std::size_t errors = context_.reading.diagnostics.attempts();
  const Expression* result = value(node);
  if (result->kind == Kind::constant) return result->number;
  if (context_.symbols != nullptr && context_.reading.diagnostics.attempts() == errors) {
    report({.span = node.span, .message = "this divides by zero, or shifts too far"});
  }
  return std::nullopt;
}

std::optional<std::uint16_t> ValueLowering::fixed_address(const Node& node) {
  const std::optional<std::int64_t> number = constant(node);
  if (!number || (*number >= 0 && *number <= 0xFFFF)) return number;
  report({.span = node.span, .message = format("{} is not an address ($0000-$FFFF)", hex_and_decimal(*number, 4))});
  return std::nullopt;
}

const Expression* ValueLowering::value(const Node& node) {
  ++cost_;
  switch (node.kind) {
    case Node::Kind::symbol: return symbol(node);
    case Node::Kind::processor_register:
      return pool_.add({.kind = Kind::processor_register, .name = node.name, .span = node.span});
    case Node::Kind::cycles: return pool_.add({.kind = Kind::cycles, .span = node.span});
    case Node::Kind::stack_depth:
      needs_.watches.push_back({node.span, model::WatchStack()});
      return pool_.add({.kind = Kind::stack_depth, .span = node.span});
    case Node::Kind::call_number:
      if (mocked != nullptr)
        return watched({.kind = Kind::arrival_count, .span = node.span}, *mocked, {.arrivals = true});
      report({.span = node.span,
              .message = "`call_number` means something only in a mock's block",
              .help = "elsewhere, use `calls(target)`"});
      return unknown_value(node);
    case Node::Kind::name: return name(node);
    case Node::Kind::result: return result(node);
    case Node::Kind::parentheses: return value(*node.first);
    case Node::Kind::binary: return model::is_comparison(node.op) ? comparison(node) : with_operator(node.op, node);
    case Node::Kind::minus: return with_operator(Operator::multiply, node, -1);
    case Node::Kind::complement: return with_operator(Operator::bit_xor, node, -1);
    case Node::Kind::negation: return with_operands(Kind::negation, node);
    case Node::Kind::both: return with_operands(Kind::both, node);
    case Node::Kind::either: return with_operands(Kind::either, node);
    case Node::Kind::low_byte: return with_operands(Kind::low_byte, node);
    case Node::Kind::high_byte: return with_operands(Kind::high_byte, node);
    case Node::Kind::byte: return with_operands(Kind::memory_byte, node);
    case Node::Kind::word: return with_operands(Kind::memory_word, node);
    case Node::Kind::double_word: return with_operands(Kind::memory_double_word, node);
    case Node::Kind::call: return function(node);
    case Node::Kind::defined_call: return defined_call(node);
    default: return pool_.constant(node.number, node.span);
  }
}

const Expression* ValueLowering::with_operands(Kind kind, const Node& node) {
  Expression expression{.kind = kind, .span = node.span};
  std::size_t count = 0;
  for (const Node* operand = node.first; operand != nullptr; operand = operand->next)
    expression.operands.at(count++) = value(*operand);
  return pool_.add(expression);
}

/// `otherwise` is the right side for a node that has one operand.
const Expression* ValueLowering::with_operator(Operator op, const Node& node, std::int64_t otherwise) {
  const Expression* left = value(*node.first);
  return pool_.binary(op, left,
                      node.first->next != nullptr ? value(*node.first->next) : pool_.constant(otherwise, node.span),
                      node.span);
}

const Expression* ValueLowering::unknown_value(const Node& node) {
  return pool_.add({.kind = Kind::cycles, .span = node.span});
}

const Expression* ValueLowering::symbol(const Node& node) {
  if (context_.symbols == nullptr || context_.reading.diagnostics.is_full()) return unknown_value(node);
  auto found = context_.symbols->resolve(node.text, span_of(*node.span.file, node.text));
  if (const auto* known = std::get_if<const program::Symbol*>(&found)) {
    const program::Cartridge* cartridge = context_.target.cartridge();
    return pool_.constant(cartridge != nullptr ? program::value_in(*cartridge, **known) : (*known)->value, node.span);
  }
  report(std::get<Diagnostic>(std::move(found)));
  return unknown_value(node);
}

/// The symbol of `[table]` or `([table] + 3)`, also through a `let`.
const Node* ValueLowering::base_symbol(const Node& node) const {
  const bool is_sum = node.kind == Node::Kind::binary && (node.op == Operator::add || node.op == Operator::subtract);
  if (is_sum || node.kind == Node::Kind::parentheses) return base_symbol(*node.first);
  const auto index = static_cast<std::size_t>(node.number);
  if (node.kind == Node::Kind::name && index < base_symbols_.size()) return base_symbols_[index];
  return node.kind == Node::Kind::symbol ? &node : nullptr;
}

/// Null without a cartridge, or if there is no such symbol.
const program::Symbol* ValueLowering::cartridge_symbol(const Node* name) const {
  if (context_.target.cartridge() == nullptr || name == nullptr || context_.symbols == nullptr) return nullptr;
  const auto found = context_.symbols->resolve(name->text, name->span);
  const auto* known = std::get_if<const program::Symbol*>(&found);
  return known != nullptr ? *known : nullptr;
}

model::Bank ValueLowering::bank(const Node& node, std::uint16_t address) const {
  const Node* name = base_symbol(node);
  const program::Symbol* symbol = cartridge_symbol(name);
  return symbol != nullptr ? checked_bank(*name, *symbol, address) : model::any_bank;
}

ValueLowering::CodeAddress ValueLowering::code_address(const Node& node) {
  const Expression* address = value(node);
  const Node* name = base_symbol(node);
  const program::Symbol* symbol = cartridge_symbol(name);
  if (symbol == nullptr) return {address};
  if (address->kind == Kind::constant) return {address, checked_bank(*name, *symbol, address->number)};
  const model::Bank own_bank = checked_bank(*name, *symbol, program::value_in(*context_.target.cartridge(), *symbol));
  return {.value = address, .base = own_bank != model::any_bank ? symbol : nullptr};
}

/// Reports a bank that is not known, or that cannot be switched in.
model::Bank ValueLowering::checked_bank(const Node& name, const program::Symbol& symbol, std::int64_t value) const {
  const program::Cartridge* cartridge = context_.target.cartridge();
  const auto address = static_cast<std::uint16_t>(value);
  try {
    const model::Bank bank = program::bank_of(address, symbol, *context_.symbols, *cartridge);
    if (bank == model::any_bank && cartridge->mapper.switches(address) && symbol.may_be_address) {
      report({Trouble::warning, name.span, format("the symbols do not say which bank `{}` is in", name.text),
              format("is whatever code is at {} at the time", hex_address(address)),
              "use a file that has banks, such as ld65's `--dbgfile`"});
    }
    if (context_.target.machine.cartridge) return bank;
    if (bank != model::any_bank && !cartridge->mapper.shows(address, bank - 1U)) {
      report({.span = name.span,
              .message = format("`{}` is in a bank that only the `nes` system can switch in", name.text)});
    }
    return model::any_bank;
  } catch (const FileError& error) {
    report({.span = name.span, .message = error.what()});
    return model::any_bank;
  }
}

const Expression* ValueLowering::result(const Node& node) {
  const auto joined = [&](const Expression* low, const Expression* high, int bits) {
    return pool_.binary(Operator::bit_or, low,
                        pool_.binary(Operator::shift_left, high, pool_.constant(bits, node.span), node.span),
                        node.span);
  };
  const auto in = [&](model::Register name) {
    return pool_.add({.kind = Kind::processor_register, .name = name, .span = node.span});
  };
  const Expression* whole = in(model::Register::a);
  if (node.number > 1) whole = joined(whole, in(model::Register::x), 8);
  if (node.number <= 2) return whole;
  with_convention(node, [&](const CallingConvention& convention) {
    const Expression* address = pool_.constant(convention.high_word_address(), node.span);
    whole = joined(whole, pool_.add({.kind = Kind::memory_word, .operands = {address}, .span = node.span}), 16);
  });
  return whole;
}

std::size_t ValueLowering::declare(const Node& name) {
  const Node* symbol = base_symbol(*name.next);
  base_symbols_.resize(static_cast<std::size_t>(name.number));
  base_symbols_.push_back(symbol);
  slots_->resize(static_cast<std::size_t>(name.number));
  return slots_->emplace_back(needs_.variables++);
}

const Expression* ValueLowering::name(const Node& node) {
  if (!slots_) return pool_.add({.kind = Kind::parameter, .number = node.number, .span = node.span});
  const auto index = static_cast<std::size_t>(node.number);
  // A `let` with a mistake has no slot.
  if (index >= slots_->size()) return unknown_value(node);
  return pool_.add({.kind = Kind::variable, .number = static_cast<std::int64_t>((*slots_)[index]), .span = node.span});
}

const Expression* ValueLowering::defined_call(const Node& node) {
  const auto found = context_.definitions.find(node.text);
  if (found == context_.definitions.end()) return unknown_value(node);
  std::optional<Definition::Lowered>& lowered = found->second.lowered;
  if (!lowered) {
    Needs needs;
    ValueLowering inner(context_, needs);
    inner.slots_.reset();
    const Expression* body = inner.value(*found->second.head->first);
    lowered = {body, std::move(needs.watches), inner.cost_};
    if (inner.cost_ > max_definition_cost) {
      report({.span = found->second.head->span,
              .message = format("with the definitions that it uses, this passes the limit of {}",
                                counted(max_definition_cost, "term"))});
      lowered = {unknown_value(node), {}, 1};
    }
  }
  cost_ += lowered->cost;
  needs_.watches.insert(needs_.watches.end(), lowered->watches.begin(), lowered->watches.end());
  return pool_.add({.kind = Kind::call, .operands = {lowered->value}, .span = node.span, .items = items(node.first)});
}

const Expression* ValueLowering::watched(Expression expression, const Node& address, model::Watch wanted) {
  wanted.address = fixed_address(address).value_or(0);
  if (wanted.arrivals) expression.number = wanted.bank = bank(address, wanted.address);
  if (expression.items != nullptr)
    wanted.opening = static_cast<std::uint32_t>(expression.items->size() + extra_history);
  watch(wanted, address.span);
  expression.operands = {pool_.constant(wanted.address, address.span)};
  return pool_.add(expression);
}

const Expression* ValueLowering::function(const Node& node) {
  const auto with_items = [&](Kind kind) {
    return pool_.add(
        {.kind = kind, .operands = {value(*node.first)}, .span = node.span, .items = items(node.first->next)});
  };
  switch (node.builtin) {
    case Builtin::peekbyte: return with_operands(Kind::memory_byte, node);
    case Builtin::peekword: return with_operands(Kind::memory_word, node);
    case Builtin::mod: return with_operator(Operator::modulo, node);
    case Builtin::min: return with_operator(Operator::minimum, node);
    case Builtin::max: return with_operator(Operator::maximum, node);
    case Builtin::abs: return with_operator(Operator::absolute, node);
    case Builtin::signed8: return with_operator(Operator::sign_extend, node, 8);
    case Builtin::signed16: return with_operator(Operator::sign_extend, node, 16);
    case Builtin::bcd: return with_operator(Operator::to_bcd, node);
    case Builtin::from_bcd: return with_operator(Operator::from_bcd, node);
    case Builtin::if_: return with_operands(Kind::choice, node);
    case Builtin::pick: return with_items(Kind::pick);
    case Builtin::memchk: return with_operands(Kind::range_is_filled, node);
    case Builtin::memcmp: return with_operands(Kind::ranges_match, node);
    case Builtin::memeq: {
      const Expression* check = with_items(Kind::memory_matches);
      if (check->items->size() == 0) report({.span = node.span, .message = "`memeq` has nothing to compare with"});
      return check;
    }
    case Builtin::calls:
      return watched({.kind = Kind::arrival_count, .span = node.span}, *node.first, {.arrivals = true});
    case Builtin::read_count:
      return watched({.kind = Kind::read_count, .span = node.span}, *node.first, {.reads = true});
    case Builtin::write_count:
      return watched({.kind = Kind::write_count, .span = node.span}, *node.first, {.writes = true});
    case Builtin::written:
      return watched({.kind = Kind::writes_match, .span = node.span, .items = items(node.first->next)}, *node.first,
                     {.writes = true});
    case Builtin::called_with:
      return watched({.kind = Kind::arrivals_match,
                      .name = node.operand(1).name,
                      .span = node.span,
                      .items = items(node.operand(1).next)},
                     *node.first, {.arrivals = true});
    default: report(needs_backend(node, node.builtin == Builtin::uci)); return unknown_value(node);
  }
}

const Expression* ValueLowering::comparison(const Node& node) {
  const Node& written = node.operand(0);
  const Expression* left = value(written);
  const Expression* right = value(node.operand(1));
  if (!is_location(written)) return pool_.binary(node.op, left, right, node.span);
  if (right->kind == Kind::constant && (right->number < 0 || right->number > 0xFF) &&
      uses_only_constants(node.operand(1))) {
    report({.span = written.span,
            .message = format("one byte of memory is compared with {}", hex_and_decimal(right->number, 4)),
            .label = "reads one byte, which is always 0 to 255",
            .help =
                format("write `{0}.w` to read a word, or `({0})` to compare the address itself", written.span.text())});
  }
  if (is_decimal(written) && uses_a_name_or_count(node.operand(1))) {
    report({.span = written.span,
            .message = format("on the left of a comparison, `{0}` would read the byte at address {0}", written.text),
            .help = format("write `({0})` for the number, or `{0}.b` for that byte", written.text)});
  }
  return pool_.binary(node.op, pool_.add({.kind = Kind::memory_byte, .operands = {left}, .span = written.span}), right,
                      node.span);
}

std::shared_ptr<const Bytes> ValueLowering::text(const Node& string, model::Encoding encoding) const {
  const std::string characters = unescape(string.text);
  auto bytes = std::make_shared<Bytes>();
  for (std::size_t at = 0; at < characters.size(); ++at) {
    if (const std::optional<std::uint8_t> code = model::encode(characters[at], encoding)) {
      bytes->push_back(*code);
      continue;
    }
    std::size_t length = 1;
    while (at + length < characters.size() && is_utf8_continuation(characters[at + length])) ++length;
    const std::array<std::string_view, 3> codes = {"ASCII code", "PETSCII code", "screen code"};
    report(
        {.span = string.span,
         .message = format("`{}` has no {}", characters.substr(at, length), codes[static_cast<std::size_t>(encoding)]),
         .help = "give its byte as a number between the strings"});
    break;
  }
  return bytes;
}

std::shared_ptr<const Bytes> ValueLowering::file(const Node& string) {
  try {
    const Path path = find_named_file(unescape(string.text), string.span.file->path());
    std::shared_ptr<const Bytes> bytes = context_.reading.files.bytes(path);
    if (bytes->empty()) throw FileError(format("`{}` is empty", path.string()));
    return bytes;
  } catch (const FileError& error) {
    report({.span = string.span, .message = error.what()});
    return std::make_shared<Bytes>(1);
  }
}

const model::Items* ValueLowering::items(const Node* first) {
  model::Items lowered;
  for (const Node* node = first; node != nullptr; node = node->next) {
    const bool is_call = node->kind == Node::Kind::call;
    if (is_call && node->builtin == Builtin::file) {
      lowered.list.push_back({.bytes = file(*node->first)});
    } else if (node->kind == Node::Kind::string ||
               (is_call && (node->builtin == Builtin::petscii || node->builtin == Builtin::screencode))) {
      const auto encoding = !is_call                            ? model::Encoding::ascii
                            : node->builtin == Builtin::petscii ? model::Encoding::petscii
                                                                : model::Encoding::screen_code;
      lowered.list.push_back({.bytes = text(is_call ? *node->first : *node, encoding)});
      lowered.encoding = lowered.encoding.value_or(encoding);
    } else {
      lowered.list.push_back({value(*node)});
    }
  }
  return pool_.keep(std::move(lowered));
}

}  // namespace test65::formats::suite
