#pragma once

#include "formats/json/merging.h"
#include "formats/json/values.h"

namespace test65::formats::json {

/// A test's `setup`, or one item of a mock's `setValue`, with its templates put in.
class Setup {
 public:
  explicit Setup(ValueReader& values) : values_(values), scope_(values.scope) {}

  void read(const Node& node);

  void add_registers(model::Block& block) const;
  /// Pushes them from the given stack pointer.
  void add_stack(std::uint8_t stack_pointer, model::Block& block) const;
  void add_memory(model::Block& block) const;
  void add_hooks_and_mocks(model::Block& block);

 private:
  struct Byte {
    Bytes values;
    /// Reads take the values, whatever is stored.
    bool is_fed = false;
    bool is_permanent = false;

    bool operator==(const Byte&) const = default;
  };

  void read_registers(const Node& object, Via via);
  void read_stack(const Node& node, Via via);
  void read_memory(const Node& item, Via via);
  void read_hooks(const Node& list);
  void read_mocks(const Node& list, Via via);
  model::Block read_round(const Node& item, Via via);
  void read_stores(const Node& item, Via via);

  std::uint8_t byte(const Node& node) { return static_cast<std::uint8_t>(values_.value(node, When::before)->number); }
  Bytes bytes(const Node& list);

  /// The entry point of a hook or mock, which its list must not have had yet.
  std::uint16_t entry_point(const Node& item, std::set<std::uint16_t>& seen);

  ValueReader& values_;
  Scope& scope_;
  std::map<model::Register, Setting<std::uint8_t>> registers_;
  std::optional<Setting<Bytes>> stack_;
  std::map<std::uint16_t, Setting<Byte>> memory_;
  std::map<std::uint16_t, model::Statement> hooks_;
  std::map<std::uint16_t, model::Statement> mocks_;
};

}  // namespace test65::formats::json
