#pragma once

// Turns the 6502's reads and writes into the cheapest operations that are right for the addresses they can reach, and
// remembers what a block has loaded and stored.

#include <optional>
#include <vector>

#include "jit/builder.h"
#include "jit/history.h"

namespace test65::jit {

class MemoryAccess {
 public:
  MemoryAccess(Builder& builder, const cpu::State& state, const History& history, Assumptions& assumptions)
      : builder_(builder), state_(state), history_(history), assumptions_(assumptions) {}

  void forget() { known_.clear(); }

  /// A byte of an instruction: a constant, unless it may change.
  Value fetch(std::uint16_t address);

  Value read(Value address, cpu::Purpose purpose);

  /// A write that may be trapped is returned instead of emitted, since only the caller knows its edge.
  std::optional<Operation> write(Value address, Value value, cpu::Purpose purpose);

  /// Whether a write to the address would change compiled code.
  Value holds_code(Value address);

 private:
  /// The address `index + offset`, which is at most `last`.
  struct Address {
    Value index;
    unsigned offset = 0;
    unsigned last = 0;

    bool operator==(const Address&) const = default;
  };
  struct Known {
    Address address;
    Value value;
  };

  Address split(Value address) const;
  bool may_overlap(const Address& one, const Address& other) const;
  Value load(const Address& address);
  void remember(const Address& address, Value value);

  Builder& builder_;
  const cpu::State& state_;
  const History& history_;
  Assumptions& assumptions_;
  std::vector<Known> known_;
};

}  // namespace test65::jit
