#pragma once

// Finds the RTS that closes a call from the stack pointer. Counting JSR against RTS would go wrong for code that jumps
// with RTS, drops a return address, or returns with JMP.

#include <vector>

#include "backend/backend.h"

namespace test65::backend {

/// Only a JSR or RTS with S at or above the entry's can change which RTS closes, so the others need not be reported.
class OpenCalls {
 public:
  explicit OpenCalls(std::uint8_t entry_stack) : entry_stack_(entry_stack) {}

  void after_jsr(const Step& jsr, std::uint8_t stack) {
    drop_below(stack + 1U);
    calls_.push_back({stack, jsr});
  }

  /// `next` is the instruction that the interrupt came before.
  void after_interrupt(Step next, std::uint8_t stack) {
    next.was_interrupted = true;
    after_jsr(next, stack);
  }

  /// If it ends an interrupt, the address where that came.
  std::optional<std::uint16_t> before_rti(std::uint8_t stack) {
    drop_below(stack);
    if (calls_.empty() || calls_.back().stack != stack || !calls_.back().step.was_interrupted) return std::nullopt;
    const std::uint16_t address = calls_.back().step.instruction.address;
    calls_.pop_back();
    return address;
  }

  /// True if it is the closing one.
  bool before_rts(std::uint8_t stack) {
    drop_below(stack);
    if (calls_.empty()) return stack >= entry_stack_;
    if (calls_.back().stack == stack) calls_.pop_back();
    return false;
  }

  /// Those whose return address is still on the stack, outermost first.
  std::vector<Step> chain(std::uint8_t stack) const {
    std::vector<Step> steps;
    for (const Call& call : calls_) {
      if (call.stack >= stack) steps.push_back(call.step);
    }
    return steps;
  }

 private:
  struct Call {
    std::uint8_t stack;
    Step step;
  };

  void drop_below(unsigned stack) {
    while (!calls_.empty() && calls_.back().stack < stack) calls_.pop_back();
  }

  std::uint8_t entry_stack_;
  std::vector<Call> calls_;
};

}  // namespace test65::backend
