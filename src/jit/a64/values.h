#pragma once

// AArch64 code for the operations that only compute a value.

#include "jit/a64/convention.h"
#include "jit/codegen/allocator.h"

namespace test65::jit::a64 {

class ValueWriter {
 public:
  ValueWriter(arm::Assembler& assembler, codegen::Allocator& allocator, const Region& region)
      : assembler_(assembler), allocator_(allocator), region_(region) {}

  void write(const Operation& operation);

  /// The condition code under which the bit is set, after a test if it is not in the flags.
  arm::CondCode test(Value bit);

  arm::GpW use(Value value) { return arm::w(allocator_.use(value)); }
  /// Not for an instruction that adds an immediate, where the zero register's number means SP.
  arm::GpW use_or_zero(Value value) { return value.is(0) ? arm::wzr : use(value); }
  arm::GpW define() { return arm::w(allocator_.define()); }

 private:
  asmjit::Operand use_or_immediate(Value byte);
  std::optional<arm::CondCode> condition_of(Value bit) const;
  void define_as(arm::CondCode condition) { allocator_.define_as(codegen::Condition(condition)); }
  bool is_wanted(const Operation& operation, Code flag_out) const;
  void write_and(const arm::GpW& result, const arm::GpW& value, const asmjit::Operand& mask);
  void write_wrapping(arm::Inst::Id instruction, const Operation& operation);
  void write_logical(arm::Inst::Id instruction, const Operation& operation);
  void write_address(const Operation& operation);
  void load_carry(Value carry);
  void write_signed_sum(const Operation& operation);
  void write_unsigned_sum(const Operation& operation, Value left, Value right, Value carry);
  void write_unsigned_difference(const Operation& operation);
  void write_sum(const Operation& operation);
  void write_rotate_left(const Operation& operation);
  void write_rotate_right(const Operation& operation);
  void write_any_set(const Operation& operation);
  void write_compare(const Operation& operation, arm::CondCode condition);
  void write_negate(Value bit);
  void write_select(const Operation& operation);
  void write_bit_field(arm::Inst::Id instruction, Value value, unsigned position, unsigned width);

  arm::Assembler& assembler_;
  codegen::Allocator& allocator_;
  const Region& region_;
};

}  // namespace test65::jit::a64
