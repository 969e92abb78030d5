#include "formats/json/expected.h"

#include <algorithm>

namespace test65::formats::json {
namespace {

using model::Expression;
using model::Operator;
using model::Register;
using Kind = Expression::Kind;

constexpr auto check_keys = names("eq", "ne", "gt", "ge", "lt", "le", "anyOf");
constexpr std::array operators = {Operator::equal,   Operator::not_equal,
                                  Operator::greater, Operator::greater_or_equal,
                                  Operator::less,    Operator::less_or_equal};

bool is_value_object(const Node& object) {
  return object.find("type") != nullptr || object.find("label") != nullptr || object.find("address") != nullptr;
}

}  // namespace

void Expected::read(const Node& node) {
  static constexpr auto keys = names("template", "register", "memory", "stack", "timeout");
  read_with_templates(scope_, node, Scope::TemplateKind::expected, keys, "", [this](const Node& object, Via via) {
    if (const Node* registers = object.find("register")) read_registers(*registers, via);
    if (const Node* memory = object.find("memory")) {
      for (const Node& item : scope_.array(*memory)) read_memory(item);
    }
    if (const Node* stack = object.find("stack")) read_stack(*stack, via);
    if (const Node* timeout = object.find("timeout"))
      merge_check(*timeout, {Kind::timed_out, Register::a}, "timeout", Unit::truth, via);
  });
}

const Expression* Expected::operand(const Node& node, Unit unit) {
  if (unit == Unit::number) return values_.value(node, When::after);
  return pool_.constant(
      unit == Unit::truth ? std::int64_t{scope_.boolean(node)} : scope_.number(node, 0, INT64_MAX, "a count"),
      node.span);
}

Expected::Check Expected::check(const Node& node, Unit unit) {
  const Node& resolved = scope_.resolve(node);
  if (resolved.kind != Node::Kind::object || is_value_object(resolved))
    return {{Operator::equal, operand(node, unit), {}, &node}};
  const Scope::Entered entered(scope_, resolved, node);
  Check clauses;
  for (const Node& member : scope_.object(resolved, check_keys)) {
    Clause& clause = clauses.emplace_back(Clause{.op = std::nullopt, .node = &member});
    if (member.key != "anyOf") {
      clause.op = operators[static_cast<std::size_t>(std::ranges::find(check_keys, member.key) - check_keys.begin())];
      clause.operand = operand(member, unit);
      continue;
    }
    for (const Node& alternative : scope_.array(member)) clause.any_of.push_back(check(alternative, unit));
    if (clause.any_of.empty()) scope_.fail(member, "`anyOf` is empty, so it could never hold");
  }
  if (clauses.empty()) scope_.fail(resolved, "this check is empty", "give it one of eq, ne, gt, ge, lt, le and anyOf");
  return clauses;
}

void Expected::merge_check(const Node& node, const Subject& subject, std::string name, Unit unit, Via via) {
  Merged& merged = merged_.try_emplace(subject, Merged{std::move(name), unit}).first->second;
  for (const Clause& clause : check(node, unit)) merge(scope_, merged.clauses, clause.op, {clause, clause.node, via});
}

void Expected::read_registers(const Node& node, Via via) {
  values_.for_registers(node, [&](Register name, const Node& member) {
    for (const Node& aspect : scope_.object(member, names("value", "readCount", "writeCount"))) {
      if (aspect.key == "value") {
        merge_check(aspect, {Kind::processor_register, name}, std::string(member.key),
                    model::is_flag(name) ? Unit::truth : Unit::number, via);
        continue;
      }
      const Kind kind = aspect.key == "readCount" ? Kind::register_reads : Kind::register_writes;
      merge_check(aspect, {kind, name}, format("the {} of {}", aspect.key, member.key), Unit::count, via);
      watches_.push_back({aspect.span, model::CountInstructions()});
    }
  });
}

void Expected::read_stack(const Node& node, Via via) {
  std::vector<Check> checks;
  for (const Node& element : scope_.array(node)) checks.push_back(check(element, Unit::number));
  merge(scope_, stack_, {std::move(checks), &node, via});
}

void Expected::read_memory(const Node& item) {
  const Node& object =
      scope_.object(item, names("address", "label", "offset", "value", "sequence", "readCount", "writeCount"));
  const Address first = values_.address_in(object, When::after);
  bool checks_something = false;
  for (const Node& member : object) {
    if (member.key == "value") {
      values_.for_consecutive(member, first, [&](const Address& address, const Node& element) {
        const Expression* value = pool_.add({.kind = Kind::final_byte, .operands = {address.value}});
        assert_all(value, check(element, Unit::number), {.subject = address.name()}, memory_);
      });
    } else if (member.key == "sequence") {
      values_.for_sequences(member, first,
                            [&](const Address& address, const Node& list) { read_history(address, list); });
    } else if (member.key.ends_with("Count")) {
      values_.for_consecutive(member, first, [&](const Address& address, const Node& element) {
        read_count(address, element, member.key == "readCount");
      });
    } else {
      continue;
    }
    checks_something = true;
  }
  if (!checks_something)
    scope_.fail(object, "this checks nothing", "give it `value`, `sequence`, `readCount` or `writeCount`");
}

void Expected::watch(const Address& address, const Node& node, model::Watch watch) {
  if (!address.is_constant())
    scope_.fail(node, "accesses can be checked only at an address that is known before the test runs");
  watch.address = address.constant();
  watches_.push_back({node.span, watch});
}

void Expected::read_count(const Address& address, const Node& node, bool is_of_reads) {
  watch(address, node, {.reads = is_of_reads, .writes = !is_of_reads});
  const Expression* count =
      pool_.add({.kind = is_of_reads ? Kind::read_count : Kind::write_count, .operands = {address.value}});
  const std::string subject = format("the {} of {}", is_of_reads ? "readCount" : "writeCount", address.name());
  assert_all(count, check(node, Unit::count), {.subject = subject, .unit = Unit::count}, memory_);
}

void Expected::read_history(const Address& address, const Node& list) {
  std::vector<Check> checks;
  for (const Node& element : list) checks.push_back(check(element, Unit::number));
  const auto length = static_cast<std::uint32_t>(checks.size());
  watch(address, list, {.writes = true, .history = length});
  const Expression* count = pool_.add({.kind = Kind::write_count, .operands = {address.value}});
  const Expression* has_enough =
      pool_.binary(Operator::greater_or_equal, count, pool_.constant(length, list.span), list.whole_span());
  memory_.push_back(
      {list.span, model::Assert{has_enough, "", "the number of writes to " + address.name(), Unit::count}});
  for (std::uint32_t index = 0; index < length; ++index) {
    const Expression* written =
        pool_.add({.kind = Kind::written_byte, .number = length - 1 - index, .operands = {address.value}});
    const std::string subject = format("write {} of the last {} to {}", index + 1, length, address.name());
    assert_all(written, checks[index], {.subject = subject, .only_if = has_enough}, memory_);
  }
}

/// As a balanced tree, so that a long list cannot exhaust the stack.
const Expression* Expected::joined(Kind kind, std::span<const Expression* const> conditions, const Span& span) {
  if (conditions.size() == 1) return conditions[0];
  const std::size_t half = conditions.size() / 2;
  return pool_.add(
      {.kind = kind,
       .operands = {joined(kind, conditions.first(half), span), joined(kind, conditions.subspan(half), span)},
       .span = span});
}

const Expression* Expected::condition(const Expression* value, const Clause& clause) {
  const Span span = clause.node->whole_span();
  if (clause.op) return pool_.binary(*clause.op, value, clause.operand, span);
  std::vector<const Expression*> alternatives;
  for (const Check& alternative : clause.any_of) {
    std::vector<const Expression*> parts;
    for (const Clause& part : alternative) parts.push_back(condition(value, part));
    alternatives.push_back(joined(Kind::both, parts, span));
  }
  return joined(Kind::either, alternatives, span);
}

void Expected::assert_all(const Expression* value, const Check& check, const model::Assert& wording,
                          model::Block& block) {
  for (const Clause& clause : check) {
    model::Assert assertion = wording;
    assertion.condition = condition(value, clause);
    block.push_back({clause.node->span, std::move(assertion)});
  }
}

const Expression* Expected::timeout_condition() {
  const auto timeout = merged_.find({Kind::timed_out, Register::a});
  if (timeout == merged_.end()) return nullptr;
  std::vector<const Expression*> parts;
  for (const auto& [op, setting] : timeout->second.clauses)
    parts.push_back(condition(pool_.add({.kind = Kind::timed_out}), setting.value));
  return joined(Kind::both, parts, {});
}

void Expected::add_watches(model::Block& block) const { block.insert(block.end(), watches_.begin(), watches_.end()); }

void Expected::add_assertions(std::uint8_t stack_pointer, model::Block& block) {
  for (const auto& [subject, merged] : merged_) {
    const Expression* value = pool_.add({.kind = subject.kind, .name = subject.name});
    for (const auto& [op, setting] : merged.clauses)
      assert_all(value, {setting.value}, {.subject = merged.subject, .unit = merged.unit}, block);
  }
  std::ranges::move(memory_, std::back_inserter(block));
  if (stack_) add_stack_assertions(stack_pointer, block);
}

void Expected::add_stack_assertions(std::uint8_t stack_pointer, model::Block& block) {
  const Span span = stack_->node->whole_span();
  const std::vector<Check>& checks = stack_->value;
  const auto number = [&](std::size_t value) { return pool_.constant(static_cast<std::int64_t>(value), span); };
  const Expression* below =
      pool_.binary(Operator::subtract, number(stack_pointer),
                   pool_.add({.kind = Kind::processor_register, .name = Register::stack_pointer}), span);
  // After a return, S is above the entry frame: that is no bytes, not fewer than none.
  const Expression* depth =
      pool_.binary(Operator::multiply, below, pool_.binary(Operator::greater, below, number(0), span), span);
  block.push_back({span, model::Assert{pool_.binary(Operator::greater_or_equal, depth, number(checks.size()), span), "",
                                       "the number of bytes left on the stack", Unit::count}});
  for (std::size_t index = 0; index < std::min<std::size_t>(checks.size(), stack_pointer); ++index) {
    const Expression* value =
        pool_.add({.kind = Kind::memory_byte, .operands = {number(stack_page + stack_pointer - index)}});
    const Expression* is_there = pool_.binary(Operator::greater, depth, number(index), span);
    assert_all(value, checks[index], {.subject = format("byte {} of the stack", index + 1), .only_if = is_there},
               block);
  }
}

}  // namespace test65::formats::json
