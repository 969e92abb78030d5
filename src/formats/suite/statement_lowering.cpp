#include "formats/suite/statement_lowering.h"

#include <utility>

#include "base/format.h"
#include "formats/suite/lexer.h"

namespace test65::formats::suite {
namespace {

using model::Interrupt;
using syntax::Builtin;
using syntax::Node;
using Width = model::Store::Width;

constexpr double max_combinations = 0x1p40;

/// `$00ff`, which its author may mean as a word.
bool is_wide_hex_literal(const Node& node) {
  const std::size_t prefix = node.text.find_first_of("$xX");
  return node.kind == Node::Kind::number && prefix != std::string_view::npos && node.text.size() - prefix > 3;
}

}  // namespace

model::Block StatementLowering::block(const Node* first) {
  std::size_t count = 0;
  for (const Node* statement = first; statement != nullptr; statement = statement->next) ++count;
  model::Block lowered;
  lowered.reserve(count);
  for (const Node* statement = first; statement != nullptr; statement = statement->next) {
    if (statement->kind == Node::Kind::call && statement->builtin == Builtin::call) pass_arguments(*statement, lowered);
    if (std::optional<Action> meaning = action(*statement)) lowered.push_back({statement->span, std::move(*meaning)});
  }
  return lowered;
}

std::optional<StatementLowering::Action> StatementLowering::action(const Node& node) {
  const auto argument = [&](std::size_t index) { return values_.value(node.operand(index)); };
  if (node.kind == Node::Kind::assignment) return assignment(node.operand(0), node.operand(1));
  if (node.kind == Node::Kind::let) return model::Let{values_.declare(node.operand(0)), argument(1)};
  switch (node.builtin) {
    case Builtin::jsr:
    case Builtin::call:
    case Builtin::call_nmi:
    case Builtin::call_irq: return call(node);
    case Builtin::assert:
      return model::Assert{argument(0), node.first->next != nullptr ? unescape(node.operand(1).text) : ""};
    case Builtin::memfill: return model::Fill{argument(0), argument(1), argument(2)};
    case Builtin::memdump: return model::Dump{argument(0), argument(1)};
    case Builtin::poke: return model::Store{Width::byte, argument(0), argument(1)};
    case Builtin::bytes: return model::StoreItems{argument(0), some_items(node)};
    case Builtin::forall: return sweep(node);
    case Builtin::assume: return model::Assume{argument(0)};
    case Builtin::mock: return mock(node);
    case Builtin::reads: return reads(node);
    case Builtin::nmi:
    case Builtin::irq: return interrupt(node);
    default: values_.report(needs_backend(node, node.builtin == Builtin::uci)); return std::nullopt;
  }
}

std::optional<StatementLowering::Action> StatementLowering::assignment(const Node& target, const Node& source) {
  const auto store = [&](Width width, const Node& address) {
    return model::Store{width, values_.value(address), values_.value(source)};
  };
  switch (target.kind) {
    case Node::Kind::processor_register: return model::SetRegister{target.name, values_.value(source)};
    case Node::Kind::byte: return store(Width::byte, *target.first);
    case Node::Kind::word: return store(Width::word, *target.first);
    case Node::Kind::double_word: return store(Width::double_word, *target.first);
    case Node::Kind::cycles:
    case Node::Kind::stack_depth:
    case Node::Kind::call_number:
    case Node::Kind::result:
    case Node::Kind::name:
      values_.report({.span = target.span,
                      .message = format("`{}` cannot be assigned", target.text),
                      .help = target.kind == Node::Kind::name
                                  ? format("to store at the address that it gives, write `{}.b =`", target.text)
                                  : ""});
      return std::nullopt;
    default: break;
  }
  model::Store unmarked = store(is_wide_hex_literal(source) ? Width::by_value_or_word : Width::by_value, target);
  // Otherwise some inputs would store one byte, and others two.
  if (is_in_sweep_ && unmarked.value->kind != model::Expression::Kind::constant) unmarked.width = Width::unmarked_byte;
  return unmarked;
}

model::Call StatementLowering::call(const Node& node) {
  using model::Call;
  if (node.builtin == Builtin::call_nmi || node.builtin == Builtin::call_irq) {
    return {.closing_rts = Call::ClosingRts::ordinary,
            .handler = node.builtin == Builtin::call_nmi ? Interrupt::nmi : Interrupt::irq,
            .contract = contract(node)};
  }
  const Node* stop = node.option("stop_on_address");
  if (stop != nullptr && node.option("stop_on_rts") != nullptr) {
    values_.report({.span = node.span,
                    .message = "`jsr` has both `stop_on_rts` and `stop_on_address`",
                    .help = "keep the one that says where the call ends"});
  }
  const ValueLowering::CodeAddress start = values_.code_address(node.operand(0));
  const ValueLowering::CodeAddress end = stop != nullptr ? values_.code_address(*stop) : ValueLowering::CodeAddress();
  return {.target = start.value,
          .stop_address = end.value,
          .closing_rts = node.option_or("stop_on_rts", stop == nullptr) ? Call::ClosingRts::ends_call
                                                                        : Call::ClosingRts::needs_caller,
          .brk = node.option_or("fail_on_brk", true) ? Call::Brk::fault : Call::Brk::ends_call,
          .contract = contract(node),
          .target_bank = start.bank,
          .stop_bank = end.bank,
          .target_base = start.base,
          .stop_base = end.base};
}

void StatementLowering::pass_arguments(const Node& call, model::Block& block) {
  std::vector<CallingConvention::Argument> arguments;
  for (const Node* typed = call.first->next; typed != nullptr; typed = typed->next) {
    if (typed->kind == Node::Kind::option) continue;
    const std::size_t size = typed->builtin == Builtin::u8 ? 1 : typed->builtin == Builtin::u32 ? 4 : 2;
    arguments.push_back({values_.value(*typed->first), size, typed->builtin == Builtin::pointer});
  }
  values_.with_convention(call, [&](const CallingConvention& convention) {
    block.push_back({call.span, convention.pass(arguments)});
  });
}

std::shared_ptr<const model::Contract> StatementLowering::contract(const Node& node) {
  const Node* preserved = node.option("preserves");
  const Node* writes = node.option("writes");
  const Node* interrupt = node.option("interrupt_anywhere");
  if (preserved == nullptr && writes == nullptr && interrupt == nullptr) return nullptr;
  auto contract = std::make_shared<model::Contract>();
  for (const Node* name = preserved != nullptr ? preserved->first : nullptr; name != nullptr; name = name->next) {
    contract->preserved.push_back({name->name, name->span});
  }
  if (writes != nullptr) {
    contract->writes_span = writes->span;
    contract->writes.emplace();
    for (const Node* range = writes->first; range != nullptr; range = range->next) {
      const bool is_range = range->kind == Node::Kind::range;
      const model::Expression* first = values_.value(is_range ? range->operand(0) : *range);
      contract->writes->emplace_back(first, is_range ? values_.value(range->operand(1)) : first);
    }
  }
  if (interrupt != nullptr) {
    contract->survives = interrupt->text == "nmi" ? Interrupt::nmi : Interrupt::irq;
    if (is_in_sweep_) {
      values_.report({.span = node.span, .message = "`interrupt_anywhere` cannot stand in a `forall`"});
    } else if (std::exchange(needs_.has_racing_call, true)) {
      values_.report({.span = node.span,
                      .message = "only one call in a test can have `interrupt_anywhere`",
                      .help = "give this call a test of its own"});
    }
  }
  return contract;
}

model::Sweep StatementLowering::sweep(const Node& node) {
  const Node& body = *node.first;
  model::Sweep lowered;
  double combinations = 1;
  for (const Node* operand = body.next; operand != nullptr; operand = operand->next) {
    if (operand->kind != Node::Kind::let) continue;
    combinations *= static_cast<double>(lowered.variables.emplace_back(variable(*operand)).last_index) + 1;
  }
  if (const Node* samples = node.option("samples")) lowered.samples = positive(*samples);
  if (const Node* seed = node.option("seed"))
    lowered.seed = static_cast<std::uint64_t>(values_.constant(*seed).value_or(0));
  if (!lowered.samples && combinations > max_combinations) {
    values_.report({.span = node.span,
                    .message = "this has more than the limit of 2^40 combinations",
                    .help = "try some of them, with `samples = 1000000`"});
  }
  is_in_sweep_ = true;
  lowered.body = std::make_shared<model::Block>(block(body.first));
  is_in_sweep_ = false;
  return lowered;
}

model::Sweep::Variable StatementLowering::variable(const Node& let) {
  const Node& domain = let.operand(1);
  model::Sweep::Variable lowered{let.first->text, values_.declare(*let.first)};
  bool is_empty = false;
  if (domain.kind == Node::Kind::list) {
    for (const Node* item = domain.first; item != nullptr; item = item->next)
      lowered.list.push_back(values_.constant(*item).value_or(0));
    is_empty = lowered.list.empty();
    lowered.last_index = lowered.list.size() - 1;
  } else {
    const std::optional<std::int64_t> first = values_.constant(domain.operand(0));
    const std::optional<std::int64_t> last = values_.constant(domain.operand(1));
    if (const Node* step = domain.operand(1).next) lowered.step = positive(*step);
    if (!first || !last) return lowered;
    is_empty = *last < *first;
    lowered.first = *first;
    lowered.last_index = (static_cast<std::uint64_t>(*last) - static_cast<std::uint64_t>(*first)) / lowered.step;
  }
  if (!is_empty) return lowered;
  values_.report({.span = domain.span,
                  .message = format("`{}` has no values", lowered.name),
                  .help = domain.kind == Node::Kind::range ? "a range runs upwards, and includes both ends" : ""});
  return {lowered.name, lowered.slot};
}

std::uint64_t StatementLowering::positive(const Node& node) {
  const std::int64_t number = values_.constant(node).value_or(1);
  if (number < 1) values_.report({.span = node.span, .message = format("this is {}, and must be at least 1", number)});
  return static_cast<std::uint64_t>(std::max<std::int64_t>(number, 1));
}

model::Mock StatementLowering::mock(const Node& node) {
  const Node* body = node.find(Node::Kind::list);
  values_.mocked = body != nullptr ? body->next : node.first;
  model::Mock lowered{values_.fixed_address(*values_.mocked).value_or(0)};
  lowered.bank = values_.bank(*values_.mocked, lowered.address);
  lowered.rounds.push_back(block(body != nullptr ? body->first : nullptr));
  values_.mocked = nullptr;
  return lowered;
}

const model::Items* StatementLowering::some_items(const Node& call) {
  const model::Items* items = values_.items(call.first->next);
  if (call.first->next == nullptr || (call.builtin == Builtin::reads && items->size() == 0)) {
    values_.report({.span = call.span, .message = format("`{}` needs at least one byte after the address", call.text)});
  }
  return items;
}

model::FeedReads StatementLowering::reads(const Node& node) {
  const std::uint16_t address = values_.fixed_address(*node.first).value_or(0);
  // The address counts as named from the start of the test.
  values_.watch({.address = address}, node.span);
  return {address, some_items(node), true, false};
}

std::optional<StatementLowering::Action> StatementLowering::interrupt(const Node& node) {
  const Interrupt kind = node.builtin == Builtin::nmi ? Interrupt::nmi : Interrupt::irq;
  const Node* at = node.option("at");
  const Node* cycle = node.option("cycle");
  if ((at == nullptr) == (cycle == nullptr)) {
    values_.report({.span = node.span, .message = format("`{}` needs exactly one of `at` and `cycle`", node.text)});
    return std::nullopt;
  }
  if (at == nullptr) return model::InterruptAfter{values_.value(*cycle), kind};
  const std::uint16_t address = values_.fixed_address(*at).value_or(0);
  return model::InterruptAt{address, kind, values_.bank(*at, address)};
}

}  // namespace test65::formats::suite
