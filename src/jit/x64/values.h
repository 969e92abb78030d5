#pragma once

// x86 code for the operations that only compute a value.

#include "jit/codegen/allocator.h"
#include "jit/x64/convention.h"

namespace test65::jit::x64 {

class ValueWriter {
 public:
  ValueWriter(x86::Assembler& assembler, codegen::Allocator& allocator, const Region& region)
      : assembler_(assembler), allocator_(allocator), region_(region) {}

  void write(const Operation& operation);

  /// The condition code under which the bit is set, after a test if it is not in the flags.
  x86::CondCode test(Value bit);

  /// A byte register or an immediate.
  asmjit::Operand use_byte(Value value);

 private:
  asmjit::Operand use_byte_anywhere(Value value);
  std::optional<x86::CondCode> condition_of(Value bit) const;
  void define_as(x86::CondCode condition) { allocator_.define_as(codegen::Condition(condition)); }
  x86::Mem sum_of(Value left, Value right);
  void write_binary(x86::Inst::Id instruction, const Operation& operation);
  void write_shift(x86::Inst::Id instruction, const Operation& operation);
  void write_add(const Operation& operation);
  bool load_carry(Value carry, bool as_borrow);
  void write_sum(const Operation& operation);
  void write_rotate(const Operation& operation);
  void write_any_set(const Operation& operation);
  void write_compare(const Operation& operation, x86::CondCode condition);
  void write_negate(Value bit);
  void write_select(const Operation& operation);
  void write_page(Value high);

  x86::Assembler& assembler_;
  codegen::Allocator& allocator_;
  const Region& region_;
};

}  // namespace test65::jit::x64
