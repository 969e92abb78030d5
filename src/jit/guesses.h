#pragma once

// Two things that nearly always hold, and that make addresses cheap once a path has checked them:
//
// - A pointer is near (see NearPages), so reading through it is a plain load.
// - S stays within its page, so the stack is at fixed distances from one value of S.
//
// Where a check fails, the JIT learns not to guess, and compiles the code again.

#include <optional>
#include <vector>

#include "jit/builder.h"
#include "jit/history.h"

namespace test65::jit {

class Guesses {
 public:
  bool is_near(Value high) const;
  /// Returns the bit that must be clear.
  Value check_near(Builder& builder, Value high, NearPages near);

  /// For an access at S. Returns the bit that must be clear, which is a constant if there is nothing new to check.
  Value check_stack(Builder& builder, Displaced s);
  /// How far S is from its root, if a check has been made that can be tightened to say that it has not wrapped.
  std::optional<int> stack_distance(Builder& builder, Displaced s) const;

  /// Whether S is known to be below State::tracked_stack. If not, the caller checks that it is.
  bool is_untracked(Builder& builder, Displaced s);

  /// Keeps what has been checked on the other path too.
  void intersect(const Guesses& other);

 private:
  struct StackChecks {
    Value root{};
    /// Results of `at_least`, or constants if there are none yet.
    Value room_below{};
    Value no_room_above{};
    std::optional<int> highest_untracked{};
  };

  StackChecks& checks_for(Value root);

  std::vector<Value> near_pages_;
  StackChecks stack_;
};

}  // namespace test65::jit
