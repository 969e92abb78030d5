#pragma once

// Turns the 6502's reads and writes into the cheapest operations that are right for the addresses they can reach.

#include <optional>
#include <vector>

#include "jit/builder.h"
#include "jit/guesses.h"
#include "jit/known_bytes.h"

namespace test65::jit {

class MemoryAccess {
 public:
  MemoryAccess(Builder& builder, const cpu::State& state, const History& history, Assumptions& assumptions)
      : near_pages(history.near_pages(state)),
        builder_(builder),
        state_(state),
        history_(history),
        assumptions_(assumptions) {}

  /// A byte of an instruction: a constant, unless it may change.
  Value fetch(std::uint16_t address);

  Value read(Value address, cpu::Purpose purpose);

  /// A write that may be trapped is returned instead of emitted, since only the caller knows its edge.
  std::optional<Operation> write(Value address, Value value, cpu::Purpose purpose);

  /// These two take no trap, and ignore banks.
  Value load(const Address& address);
  void store(const Address& address, Value value);

  /// The word of which these are the bytes, if they have just been loaded from neighbouring places on the stack.
  std::optional<Value> reload_as_word(Value low, Value high);

  /// Whether a read of the address is a `load`, and a write a `store`.
  bool reads_plainly(std::uint16_t address) const;
  bool writes_plainly(std::uint16_t address, cpu::Purpose purpose = cpu::Purpose::data) const;

  /// Whether a write to the address would change compiled code.
  Value holds_code(Value address);

  const NearPages near_pages;
  KnownBytes known;
  Guesses guesses;
  /// If set, stores collect here instead of being emitted. They must all be to fixed addresses.
  std::optional<KnownBytes> deferred;

 private:
  Value base_of(Value address) const;
  Address split(Value address, bool is_write);
  Address in_page(Value byte, unsigned start) const;
  Operation access(Code code, const Address& address, std::uint32_t start);
  void remember(const KnownByte& byte);
  bool widen_last_store(const Operation& store);

  Builder& builder_;
  const cpu::State& state_;
  const History& history_;
  Assumptions& assumptions_;
  /// The latest store of a constant on the stack.
  Value last_push_;
};

}  // namespace test65::jit
