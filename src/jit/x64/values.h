#pragma once

// x86 code for the operations that only compute a value.

#include "jit/x64/allocator.h"

namespace test65::jit::x64 {

class ValueWriter {
 public:
  ValueWriter(x86::Assembler& assembler, Allocator& allocator, const Region& region)
      : assembler_(assembler), allocator_(allocator), region_(region) {}

  void write(const Operation& operation);

  /// The condition code under which the bit is set, after a test if it is not in the flags.
  x86::CondCode condition_of(Value bit);

 private:
  void write_binary(x86::Inst::Id instruction, const Operation& operation);
  void write_add(const Operation& operation);
  bool load_carry(Value carry, bool as_borrow);
  void write_sum(const Operation& operation);
  void write_rotate(const Operation& operation);
  void write_any_set(const Operation& operation);
  void write_negate(Value bit);
  void write_select(const Operation& operation);
  void write_join(Value low, Value high);

  x86::Assembler& assembler_;
  Allocator& allocator_;
  const Region& region_;
};

/// An address operand for the sum of two values, not both constants, to be used with LEA.
x86::Mem sum_of(Allocator& allocator, Value left, Value right);

}  // namespace test65::jit::x64
