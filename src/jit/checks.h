#pragma once

// What compiled code checks before an instruction, when it can still leave as if it had not begun. Methods that return
// a bool say whether control can reach what is emitted next.

#include "jit/loop_bytes.h"
#include "jit/translating_core.h"

namespace test65::jit {

class Checks {
 public:
  Checks(TranslatingCore& cpu, const cpu::State& state, const History& history, Assumptions& assumptions)
      : cpu_(cpu), state_(state), history_(history), assumptions_(assumptions) {}

  bool check_banks(std::uint16_t pc);
  bool check_instruction(const Node& node, const cpu::Instruction& row);
  /// Guesses that the pointer is near, if it is now and has always been.
  void check_pointer(std::uint16_t pc, const Pointer& pointer);

 private:
  bool leave_if(Value condition, Exit reason, std::uint16_t pc);
  Value field(std::size_t offset);
  Value stack_pointer(int step);
  bool check_pushes(std::uint16_t pc);
  bool check_tracked(std::uint16_t pc, int step);
  void check_stack(std::uint16_t pc, int step);

  TranslatingCore& cpu_;
  const cpu::State& state_;
  const History& history_;
  Assumptions& assumptions_;
};

}  // namespace test65::jit
