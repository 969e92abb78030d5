#pragma once

// Addresses, values and registers, as expressions.

#include "formats/json/scope.h"
#include "formats/reading.h"

namespace test65::formats::json {

struct Address {
  /// Constant, unless an offset depends on how the test ends.
  const model::Expression* value = nullptr;
  /// For messages: what it was given as.
  std::string_view label{};
  std::int64_t label_value = 0;

  bool is_constant() const { return value->kind == model::Expression::Kind::constant; }
  std::uint16_t constant() const { return static_cast<std::uint16_t>(value->number); }
  std::string name() const;
};

/// Before a test, memory is as it was loaded and no register has a value to refer to.
enum class When { before, after };

class ValueReader {
 public:
  /// `machine` need not be filled in until a value is read.
  ValueReader(Scope& names_scope, Reading& reading, const LinkedProgram& program, const model::MachineSetup& machine)
      : scope(names_scope),
        pool(reading.plan.expressions),
        diagnostics_(reading.diagnostics),
        program_(program),
        machine_(machine) {}

  const program::Symbol& label(const Node& node);

  /// From the keys `address`, `label` and `offset` of an object that may have others.
  Address address_in(const Node& object, When when);
  /// An object with only those keys, before the test.
  std::uint16_t address(const Node& node);
  /// Of the code there.
  model::Bank bank(const Node& node);
  /// The address `index` bytes further on, for that element of a list.
  Address following(const Address& first, std::size_t index, const Node& element);

  /// One byte.
  const model::Expression* value(const Node& node, When when);

  /// Calls `use` with the address of each element of a list, or once with something that is not one.
  template <typename Use>
  void for_consecutive(const Node& node, const Address& first, Use use) {
    const Node& resolved = scope.resolve(node);
    if (resolved.kind != Node::Kind::array) {
      use(first, node);
      return;
    }
    std::size_t index = 0;
    for (const Node& element : resolved) use(following(first, index++, element), element);
  }

  /// The same for a list, or a list of lists.
  template <typename Use>
  void for_sequences(const Node& node, const Address& first, Use use) {
    const Node& list = scope.array(node);
    if (list.first == nullptr || scope.resolve(*list.first).kind != Node::Kind::array) {
      use(first, list);
      return;
    }
    for_consecutive(list, first, [&](const Address& address, const Node& row) { use(address, scope.array(row)); });
  }

  /// Calls `use` with each register and flag of a `register` object, and its member there.
  template <typename Use>
  void for_registers(const Node& node, Use use) {
    for (const Node& member : scope.object(node, names("A", "X", "Y", "P"))) {
      if (member.key != "P") {
        use(register_named(member.key), member);
        continue;
      }
      for (const Node& flag : scope.object(member, flag_names)) use(register_named(flag.key), flag);
    }
  }

  bool is_nes() const { return model::has_2a03(machine_.system); }

  Scope& scope;
  model::ExpressionPool& pool;

 private:
  static constexpr auto flag_names =
      names("Carry", "Zero", "Negative", "Overflow", "Decimal", "InterruptDisable", "Break");
  static model::Register register_named(std::string_view name);

  const model::Expression* checked_address(const model::Expression* address, const Node& node) const;

  Diagnostics& diagnostics_;
  const LinkedProgram& program_;
  const model::MachineSetup& machine_;
};

}  // namespace test65::formats::json
