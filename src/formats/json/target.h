#pragma once

// What all tests of a scenario share: the machine, and how the routine is entered and left.

#include "formats/json/config.h"

namespace test65::formats::json {

class Target {
 public:
  /// Opens the program. Throws BadInput.
  Target(const Node& node, const Config& config, Scope& scope, Reading& reading);
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  ~Target() = default;

  /// Gives a test its machine and statements, from its object.
  void fill_in(model::Test& test, const Node& object);

 private:
  enum class Type : std::uint8_t { jsr, address, nmi, irq };

  static LinkedProgram& open_program(const Node& node, const Config& config, Scope& scope, Reading& reading);
  void load(const Node* start, const Config& config);
  void plan_subroutine(const Node& target);
  void plan_interrupt(const Node& target);
  bool is_interrupt() const { return type_ >= Type::nmi; }

  Scope& scope_;
  Reading& reading_;
  LinkedProgram& program_;
  model::MachineSetup setup_;
  ValueReader values_;
  Type type_ = Type::jsr;
  std::optional<std::uint64_t> cycle_limit_;
  std::shared_ptr<const model::MachineSetup> machine_;
  /// Clears I, and pushes what is the same for every test.
  std::shared_ptr<model::Block> entry_ = std::make_shared<model::Block>();
  model::Call call_;
};

}  // namespace test65::formats::json
