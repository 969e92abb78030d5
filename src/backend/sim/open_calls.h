#pragma once

// Finds the RTS that closes a call from the stack pointer. Counting JSR against RTS would go wrong for code that jumps
// with RTS, drops a return address, or returns with JMP.

#include <vector>

#include "backend/backend.h"

namespace test65::backend {

/// How much of what happens on arriving at an address has been done.
enum class ArrivalStage : std::uint8_t { just_arrived, counted, after_nmi, after_irq };

/// Only a JSR or RTS with S at or above the entry's can change which RTS closes, so the others need not be reported.
class OpenCalls {
 public:
  struct Frame {
    std::uint8_t stack = 0;
    /// The JSR, or the instruction that an interrupt came before.
    Step step{};
    /// For an interrupt, where to take up the arrival again.
    ArrivalStage stage = ArrivalStage::just_arrived;
  };

  explicit OpenCalls(std::uint8_t entry_stack) : entry_stack_(entry_stack) {}

  /// After a JSR or interrupt.
  void open(const Frame& frame) {
    drop_below(frame.stack + 1U);
    frames_.push_back(frame);
  }

  /// True if it is the closing one.
  bool before_rts(std::uint8_t stack) {
    drop_below(stack);
    if (frames_.empty()) return stack >= entry_stack_;
    if (frames_.back().stack == stack) frames_.pop_back();
    return false;
  }

  /// The interrupt that it ends, if any.
  std::optional<Frame> before_rti(std::uint8_t stack) {
    drop_below(stack);
    if (frames_.empty() || frames_.back().stack != stack || !frames_.back().step.interrupted_by) return std::nullopt;
    const Frame frame = frames_.back();
    frames_.pop_back();
    return frame;
  }

  /// S just after the innermost interrupt whose handler is still running.
  std::optional<std::uint8_t> handler_stack(std::uint8_t stack) const {
    std::optional<std::uint8_t> innermost;
    for (const Frame& frame : frames_) {
      if (frame.step.interrupted_by && frame.stack >= stack) innermost = frame.stack;
    }
    return innermost;
  }

  /// Those whose return address is still on the stack, outermost first.
  std::vector<Step> chain(std::uint8_t stack) const {
    std::vector<Step> steps;
    for (const Frame& frame : frames_) {
      if (frame.stack >= stack) steps.push_back(frame.step);
    }
    return steps;
  }

 private:
  void drop_below(unsigned stack) {
    while (!frames_.empty() && frames_.back().stack < stack) frames_.pop_back();
  }

  std::uint8_t entry_stack_;
  std::vector<Frame> frames_;
};

}  // namespace test65::backend
