#include "formats/json/setup.h"

namespace test65::formats::json {
namespace {

using model::Register;

constexpr auto setup_keys = names("template", "register", "memory", "stack", "interrupt", "mockedProc");
constexpr auto round_keys = names("template", "register", "memory");

}  // namespace

void Setup::read(const Node& node) {
  read_with_templates(scope_, node, Scope::TemplateKind::setup, setup_keys, "", [this](const Node& object, Via via) {
    read_registers(object, via);
    if (const Node* stack = object.find("stack")) read_stack(*stack, via);
    if (const Node* memory = object.find("memory")) {
      for (const Node& item : scope_.array(*memory)) read_memory(item, via);
    }
    if (const Node* hooks = object.find("interrupt")) read_hooks(*hooks);
    if (const Node* mocks = object.find("mockedProc")) read_mocks(*mocks, via);
  });
}

void Setup::read_registers(const Node& object, Via via) {
  const Node* registers = object.find("register");
  if (registers == nullptr) return;
  values_.for_registers(*registers, [&](Register name, const Node& member) {
    const Node& value = scope_.required(scope_.object(member, names("value")), "value");
    merge(scope_, registers_, name,
          {model::is_flag(name) ? std::uint8_t{scope_.boolean(value)} : byte(value), &value, via});
  });
}

Bytes Setup::bytes(const Node& list) {
  Bytes result;
  for (const Node& element : scope_.array(list)) result.push_back(byte(element));
  return result;
}

void Setup::read_stack(const Node& node, Via via) {
  Bytes pushed = bytes(node);
  if (pushed.size() + 3 > first_stack_pointer)
    scope_.fail(node, format("{} do not fit on the stack", counted(pushed.size(), "byte")));
  merge(scope_, stack_, {std::move(pushed), &node, via});
}

void Setup::read_memory(const Node& item, Via via) {
  const Node& object = scope_.object(item, names("address", "label", "offset", "value", "sequence", "permanent"));
  const Address first = values_.address_in(object, When::before);
  const Node* value = object.find("value");
  const Node* sequence = object.find("sequence");
  if ((value == nullptr) == (sequence == nullptr))
    scope_.fail(object, "this needs exactly one of `value` and `sequence`");
  const Node* permanent = object.find("permanent");
  const bool is_permanent = permanent != nullptr && scope_.boolean(*permanent);
  if (sequence != nullptr) {
    values_.for_sequences(*sequence, first, [&](const Address& address, const Node& list) {
      merge(scope_, memory_, address.constant(), {{bytes(list), true, is_permanent}, &list, via});
    });
    return;
  }
  values_.for_consecutive(*value, first, [&](const Address& address, const Node& element) {
    // So that a joypad's value survives the strobe that is written to its port.
    const bool is_port = values_.is_nes() && model::nes_ports.contains(address.constant());
    merge(scope_, memory_, address.constant(),
          {{{byte(element)}, is_port || is_permanent, is_permanent}, &element, via});
  });
}

std::uint16_t Setup::entry_point(const Node& item, std::set<std::uint16_t>& seen) {
  const Node& node = scope_.required(item, "entryPoint");
  const std::uint16_t address = values_.address(node);
  if (!seen.insert(address).second)
    scope_.fail(node, format("this list already has an item for {}", hex_address(address)));
  return address;
}

void Setup::read_hooks(const Node& list) {
  std::set<std::uint16_t> seen;
  for (const Node& element : scope_.array(list)) {
    const Node& item = scope_.object(element, names("type", "entryPoint"));
    const auto kind = static_cast<model::Interrupt>(scope_.choice(scope_.required(item, "type"), names("NMI", "IRQ")));
    const std::uint16_t address = entry_point(item, seen);
    hooks_.insert_or_assign(
        address, model::Statement{
                     item.span, model::InterruptAt{address, kind, values_.bank(scope_.required(item, "entryPoint"))}});
  }
}

void Setup::read_mocks(const Node& list, Via via) {
  std::set<std::uint16_t> seen;
  for (const Node& element : scope_.array(list)) {
    const Node& item = scope_.object(element, names("entryPoint", "action", "jmpDest", "setValue"));
    const std::uint16_t address = entry_point(item, seen);
    model::Mock mock{.address = address, .bank = values_.bank(scope_.required(item, "entryPoint"))};
    const Node* action = item.find("action");
    if (action != nullptr && scope_.choice(*action, names("rts", "RTS", "jmp", "JMP")) >= 2) {
      mock.jumps_to = values_.address(scope_.required(item, "jmpDest"));
    } else if (const Node* unused = item.find("jmpDest")) {
      values_.address(*unused);
    }
    if (const Node* rounds = item.find("setValue")) {
      for (const Node& round : scope_.array(*rounds)) mock.rounds.push_back(read_round(round, via));
    }
    if (mock.rounds.empty()) mock.rounds.push_back(read_round({.kind = Node::Kind::object, .span = item.span}, via));
    mocks_.insert_or_assign(address, model::Statement{item.span, std::move(mock)});
  }
}

model::Block Setup::read_round(const Node& item, Via via) {
  Setup round(values_);
  read_with_templates(scope_, item, Scope::TemplateKind::setup, round_keys, via, [&](const Node& object, Via from) {
    round.read_registers(object, from);
    const Node* memory = object.find("memory");
    if (memory == nullptr) return;
    if (scope_.resolve(*memory).kind != Node::Kind::array) {
      round.read_stores(*memory, from);
      return;
    }
    for (const Node& store : scope_.array(*memory)) round.read_stores(store, from);
  });
  model::Block block;
  const model::Expression* clear = values_.pool.constant(0, item.span);
  for (const Register flag : {Register::negative, Register::overflow, Register::zero, Register::carry}) {
    block.push_back({item.span, model::SetRegister{flag, clear}});
  }
  round.add_registers(block);
  round.add_memory(block);
  return block;
}

void Setup::read_stores(const Node& item, Via via) {
  const Node& object = scope_.object(item, names("address", "label", "offset", "value"));
  values_.for_consecutive(scope_.required(object, "value"), values_.address_in(object, When::before),
                          [&](const Address& address, const Node& element) {
                            merge(scope_, memory_, address.constant(), {{{byte(element)}}, &element, via});
                          });
}

void Setup::add_registers(model::Block& block) const {
  for (const auto& [name, setting] : registers_) {
    block.push_back(
        {setting.node->span, model::SetRegister{name, values_.pool.constant(setting.value, setting.node->span)}});
  }
}

void Setup::add_stack(std::uint8_t stack_pointer, model::Block& block) const {
  if (!stack_) return;
  std::vector<const model::Expression*> pushed;
  for (const std::uint8_t value : stack_->value) pushed.push_back(values_.pool.constant(value, stack_->node->span));
  add_pushes(pushed, stack_pointer, stack_->node->span, values_.pool, block);
}

void Setup::add_memory(model::Block& block) const {
  for (const auto& [address, setting] : memory_) {
    const Span& span = setting.node->span;
    const Byte& given = setting.value;
    if (given.values.empty()) continue;
    if (given.is_fed) {
      const model::Items* items = values_.pool.keep({{{.bytes = std::make_shared<Bytes>(given.values)}}});
      block.push_back({span, model::FeedReads{address, items, given.is_permanent, true}});
    } else {
      block.push_back({span, model::Store{model::Store::Width::byte, values_.pool.constant(address, span),
                                          values_.pool.constant(given.values[0], span)}});
    }
  }
}

void Setup::add_hooks_and_mocks(model::Block& block) {
  for (auto* statements : {&hooks_, &mocks_}) {
    for (auto& [address, statement] : *statements) block.push_back(std::move(statement));
  }
}

}  // namespace test65::formats::json
