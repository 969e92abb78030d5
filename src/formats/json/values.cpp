#include "formats/json/values.h"

#include <algorithm>

#include "base/format.h"

namespace test65::formats::json {
namespace {

using model::Expression;
using model::Operator;
using model::Register;

enum ValueType : std::uint8_t { byte_there, hibyte, lobyte, rts_hibyte, rts_lobyte, register_a };
constexpr auto value_types = names("value", "hibyte", "lobyte", "rts_hibyte", "rts_lobyte", "register_A", "register_X",
                                   "register_Y", "register_P");
constexpr std::array value_registers = {Register::a, Register::x, Register::y, Register::status};

}  // namespace

std::string Address::name() const {
  if (!is_constant()) return format("the byte at an offset from {}", label);
  if (label.empty()) return hex_address(constant());
  const std::int64_t offset = constant() - label_value;
  return format("{}{} ({})", label, offset != 0 ? format("{:+}", offset) : "", hex_address(constant()));
}

Register ValueReader::register_named(std::string_view name) {
  if (name.size() == 1) return name == "A" ? Register::a : name == "X" ? Register::x : Register::y;
  // The names are in the order of Register.
  return static_cast<Register>(static_cast<int>(Register::carry) +
                               (std::ranges::find(flag_names, name) - flag_names.begin()));
}

const program::Symbol& ValueReader::label(const Node& node) {
  const Node& name = scope.label(node);
  if (name.kind != Node::Kind::string) scope.string(name);
  Diagnostics found;
  const program::Symbol* symbol = program_.find_label(name.text, LinkedProgram::Winner::last, name.span, found);
  for (Diagnostic& diagnostic : found.in_order()) {
    if (symbol == nullptr) diagnostic.label = format("at {}: {}", name.path(), diagnostic.label);
    diagnostics_.add(std::move(diagnostic));
  }
  if (symbol == nullptr) throw BadInput();
  return *symbol;
}

const Expression* ValueReader::checked_address(const Expression* address, const Node& node) const {
  if (address->kind == Expression::Kind::constant && (address->number < 0 || address->number > 0xFFFF)) {
    scope.fail(node, format("{} is not an address ($0000-$FFFF)", hex_and_decimal(address->number, 4)));
  }
  return address;
}

Address ValueReader::address_in(const Node& object, When when) {
  const Node* name = object.find("label");
  const Node* offset = object.find("offset");
  if (const Node* number = object.find("address")) {
    if (const Node* extra = name != nullptr ? name : offset) {
      scope.fail_at_key(*extra, format("`{}` cannot stand beside `address`", extra->key),
                        "give an address, or a label and its offset");
    }
    return {checked_address(pool.constant(scope.number(*number), object.span), *number)};
  }
  if (name == nullptr) scope.fail(object, "the key `label` or `address` is missing");
  const std::int64_t base = label(*name).value;
  const Expression* address = pool.constant(base, object.span);
  if (offset != nullptr) {
    const bool is_value = scope.resolve(*offset).kind == Node::Kind::object;
    const Expression* distance = is_value ? value(*offset, when) : pool.constant(scope.number(*offset), offset->span);
    address = pool.binary(Operator::add, address, distance, object.span);
  }
  return {checked_address(address, offset != nullptr ? *offset : *name), scope.label(*name).text, base};
}

model::Bank ValueReader::bank(const Node& node) {
  const Node* name = machine_.cartridge ? scope.object(node).find("label") : nullptr;
  try {
    return name != nullptr ? program_.bank_of(address(node), label(*name), machine_) : model::any_bank;
  } catch (const FileError& error) {
    scope.fail(node, error.what());
  }
}

std::uint16_t ValueReader::address(const Node& node) {
  return address_in(scope.object(node, names("address", "label", "offset")), When::before).constant();
}

Address ValueReader::following(const Address& first, std::size_t index, const Node& element) {
  const Expression* distance = pool.constant(static_cast<std::int64_t>(index), element.span);
  return {checked_address(pool.binary(Operator::add, first.value, distance, element.span), element), first.label,
          first.label_value};
}

const Expression* ValueReader::value(const Node& node, When when) {
  if (scope.resolve(node).kind != Node::Kind::object) {
    return pool.constant(model::low_byte_of(scope.number(node, -0x80, 0xFF, "a byte (-128 to 255)")), node.span);
  }
  const Node& object = scope.object(node, names("type", "address", "label", "offset"));
  const Scope::Entered entered(scope, object, node);
  const Node* type_name = object.find("type");
  const std::size_t type = type_name != nullptr ? scope.choice(*type_name, value_types) : std::size_t{byte_there};
  if (type >= register_a) {
    scope.object(object, names("type"));
    if (when == When::before)
      scope.fail(*type_name, format("`{}` is a final value, and cannot be used before the test", value_types[type]));
    return pool.add(
        {.kind = Expression::Kind::processor_register, .name = value_registers[type - register_a], .span = node.span});
  }
  const Address at = address_in(object, when);
  if (type == byte_there && when == When::before) return pool.constant(machine_.loaded_byte(at.constant()), node.span);
  const Expression* operand =
      type >= rts_hibyte ? pool.binary(Operator::subtract, at.value, pool.constant(1, node.span), node.span) : at.value;
  const bool is_high = type == hibyte || type == rts_hibyte;
  const auto kind = type == byte_there ? Expression::Kind::final_byte
                    : is_high          ? Expression::Kind::high_byte
                                       : Expression::Kind::low_byte;
  return pool.add({.kind = kind, .operands = {operand}, .span = node.span});
}

}  // namespace test65::formats::json
