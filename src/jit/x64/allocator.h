#pragma once

// Keeps track of where each value of a block is: in a register, on the stack or, for a bit, in the host's flags. A bit
// stays in the flags until something is about to overwrite them, so a chain of carries needs no register at all.
// Nothing that it emits changes the flags.

#include <bitset>
#include <optional>
#include <vector>

#include "jit/x64/convention.h"

namespace test65::jit::x64 {

/// A value can be in several places at once.
struct Location {
  Register reg = no_register;
  std::optional<std::uint8_t> spill{};
  std::optional<x86::CondCode> condition{};
  std::optional<unsigned> constant{};
};

x86::Mem spill_slot(unsigned index);

/// Copies a value into a register without changing the flags.
void load(x86::Assembler& assembler, Register target, const Location& source);

class Allocator {
 public:
  Allocator(x86::Assembler& assembler, const Region& region);

  void begin_block(const Block& block);
  void begin_operation(std::size_t index);
  /// Frees what the operation used for the last time.
  void end_operation();

  Location locate(Value value) const;
  /// Whether a later operation needs the value.
  bool outlives(Value value) const { return !value.is_constant() && last_use_[value.operation()] > current_; }
  bool result_is_used() const { return outlives(Value::result_of(current_)); }
  bool is_free(Register reg) const { return !holders_[reg]; }

  /// A register with the value, to be left unchanged.
  Register use(Value value);
  /// The same as a byte operand, or an immediate.
  asmjit::Operand use_byte(Value value);

  /// A register for the result. It may be that of an argument which is not needed again, so it must be written last.
  Register define();
  /// A register for the result that starts as a copy of `value`, and is no other argument's.
  Register define_from(Value value);
  void define_in(Register reg);
  void define_as(x86::CondCode condition);

  /// Puts a copy in a free register, where it stays if it had none.
  void copy_to(Register reg, Value value);

  /// Whether the flags hold the only copy of a bit that is needed later.
  bool flags_are_needed() const;
  /// Saves such bits, and those of the operation's edge, before the flags are overwritten.
  void release_flags();
  /// Declares that the sign and zero flags now describe the result.
  void flags_describe_result() { described_ = Value::result_of(current_); }
  bool flags_describe(Value value) const { return described_ == value; }

 private:
  Register take(Register wanted);
  Register evict();
  std::size_t distance_to_next_use(std::size_t value) const;
  void assign(std::size_t value, Register reg);
  void release(std::size_t value);
  bool is_needed_by_edge(std::size_t value) const;

  x86::Assembler& assembler_;
  const Region& region_;
  std::vector<Location> locations_;
  std::vector<std::size_t> last_use_;
  /// The home of the slot that a value ends up in.
  std::vector<Register> wishes_;
  std::array<std::optional<std::size_t>, register_count> holders_{};
  std::bitset<register_count> in_use_now_;
  std::bitset<spill_count> spills_;
  std::vector<std::size_t> in_flags_;
  std::optional<Value> described_;
  std::size_t current_ = 0;
  std::size_t block_end_ = 0;
};

}  // namespace test65::jit::x64
