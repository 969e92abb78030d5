#pragma once

// Records a Plan's expressions for a path. Lanes in which one would be a fault are left over, and so are all if it
// asks what only the scalar engines keep track of.

#include "lanes/lane_core.h"
#include "model/plan.h"

namespace test65::lanes {

class ExpressionRecorder {
 public:
  ExpressionRecorder(Recording& recording, Memory& memory, Path& path)
      : recording_(recording), graph_(recording.graph), numbers_(recording.numbers), memory_(memory), path_(path) {}

  Number value(const model::Expression& expression);
  Value truth(const model::Expression& expression) { return numbers_.truth(value(expression)); }
  /// One from which that many bytes do not run past $FFFF.
  Word address(const model::Expression& expression, std::size_t size = 1);
  /// For what must be the same in all lanes, and between 0 and `most`.
  std::uint32_t fixed(const model::Expression& expression, std::uint32_t most);

  /// Little-endian, with negative values in two's complement.
  std::vector<Value> encode(const Number& number, std::size_t size);
  std::vector<Value> bytes(const model::Items& items);
  std::vector<Value> load(Word address, std::size_t size);

  Number register_value(model::Register name);

 private:
  Number give_up();
  Number only_where(Value condition, const model::Expression& expression);
  Number call(const model::Expression& expression);
  Number pick(const model::Expression& expression);
  Number rows_match(const model::Expression& check);

  Recording& recording_;
  Graph& graph_;
  Numbers& numbers_;
  Memory& memory_;
  Path& path_;
  std::vector<Number> parameters_;
};

}  // namespace test65::lanes
