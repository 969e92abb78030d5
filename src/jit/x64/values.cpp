#include "jit/x64/values.h"

#include <cassert>

namespace test65::jit::x64 {

using x86::CondCode;
using x86::Inst::Id;

x86::Mem sum_of(Allocator& allocator, Value left, Value right) {
  if (left.is_constant()) std::swap(left, right);
  const x86::Gp base = full(allocator.use(left));
  if (right.is_constant()) return x86::ptr(base, static_cast<std::int32_t>(right.number()));
  return x86::ptr(base, full(allocator.use(right)));
}

CondCode ValueWriter::condition_of(Value bit) {
  if (const auto condition = allocator_.locate(bit).condition) return *condition;
  const Register reg = allocator_.use(bit);
  allocator_.release_flags();
  assembler_.test(low8(reg), low8(reg));
  return CondCode::kNZ;
}

/// Byte operations leave the rest of a register alone, so results stay zero-extended.
void ValueWriter::write_binary(Id instruction, const Operation& operation) {
  auto [left, right, unused] = operation.arguments;
  const bool right_is_spare = !right.is_constant() && !allocator_.outlives(right);
  if (instruction != Id::kIdSub && right_is_spare && allocator_.outlives(left)) std::swap(left, right);
  const asmjit::Operand source = allocator_.use_byte(right);
  const Register result = allocator_.define_from(left);
  allocator_.release_flags();
  assembler_.emit(instruction, low8(result), source);
  allocator_.flags_describe_result();
}

void ValueWriter::write_add(const Operation& operation) {
  if (!allocator_.flags_are_needed()) {
    write_binary(Id::kIdAdd, operation);
    return;
  }
  const x86::Mem sum = sum_of(allocator_, operation.arguments[0], operation.arguments[1]);
  const Register result = allocator_.define();
  assembler_.lea(x86::eax, sum);
  assembler_.movzx(low32(result), x86::al);
}

/// Releases the flags and sets the host's carry, which x86 inverts for subtraction. False if that would be clear, so
/// that the instruction without carry will do.
bool ValueWriter::load_carry(Value carry, bool as_borrow) {
  const CondCode wanted = as_borrow ? CondCode::kNC : CondCode::kC;
  const std::optional<CondCode> held = allocator_.locate(carry).condition;
  const bool is_in_carry_flag = held == CondCode::kC || held == CondCode::kNC;
  const Register reg = carry.is_constant() || is_in_carry_flag ? no_register : allocator_.use(carry);
  allocator_.release_flags();
  if (carry.is(as_borrow ? 1 : 0)) return false;
  if (carry.is_constant()) {
    assembler_.stc();
  } else if (is_in_carry_flag) {
    if (held != wanted) assembler_.cmc();
  } else if (as_borrow) {
    assembler_.cmp(low8(reg), 1);
  } else {
    assembler_.bt(low32(reg), 0);
  }
  return true;
}

void ValueWriter::write_sum(const Operation& operation) {
  const auto [left, right, carry] = operation.arguments;
  const bool subtracts = operation.code == Code::subtract_with_borrow;
  const asmjit::Operand source = allocator_.use_byte(right);
  if (subtracts && carry.is(1) && !allocator_.result_is_used()) {
    const Register compared = allocator_.use(left);
    allocator_.release_flags();
    assembler_.emit(Id::kIdCmp, low8(compared), source);
    return;
  }
  const Register result = allocator_.define_from(left);
  const bool uses_carry = load_carry(carry, subtracts);
  const Id with_carry = subtracts ? Id::kIdSbb : Id::kIdAdc;
  assembler_.emit(uses_carry ? with_carry : subtracts ? Id::kIdSub : Id::kIdAdd, low8(result), source);
  allocator_.flags_describe_result();
}

void ValueWriter::write_rotate(const Operation& operation) {
  const x86::Gp result = low8(allocator_.define_from(operation.arguments[0]));
  const bool uses_carry = load_carry(operation.arguments[1], false);
  if (operation.code == Code::rotate_left) {
    assembler_.emit(uses_carry ? Id::kIdAdc : Id::kIdAdd, result, result);
  } else {
    assembler_.emit(uses_carry ? Id::kIdRcr : Id::kIdShr, result, 1);
    // RCR leaves sign and zero as they were.
    if (uses_carry) return;
  }
  allocator_.flags_describe_result();
}

void ValueWriter::write_any_set(const Operation& operation) {
  const Value value = operation.arguments[0];
  const unsigned mask = operation.number;
  if ((mask == 0xFF || mask == 0x80) && allocator_.flags_describe(value)) {
    allocator_.define_as(mask == 0xFF ? CondCode::kNZ : CondCode::kS);
    return;
  }
  const Register reg = allocator_.use(value);
  allocator_.release_flags();
  if (mask <= 0xFF) {
    assembler_.test(low8(reg), static_cast<std::int8_t>(mask));
  } else {
    assembler_.test(low32(reg), mask);
  }
  allocator_.define_as(CondCode::kNZ);
}

void ValueWriter::write_negate(Value bit) {
  if (const auto condition = allocator_.locate(bit).condition) {
    allocator_.define_as(x86::negateCond(*condition));
    return;
  }
  const Register result = allocator_.define_from(bit);
  allocator_.release_flags();
  assembler_.xor_(low8(result), 1);
}

void ValueWriter::write_select(const Operation& operation) {
  const auto [condition, yes, no] = operation.arguments;
  const Register chosen = allocator_.use(yes);
  const Register result = allocator_.define_from(no);
  assembler_.cmov(condition_of(condition), low32(result), low32(chosen));
}

void ValueWriter::write_join(Value low, Value high) {
  if (high.is_constant()) {
    const x86::Mem sum = sum_of(allocator_, low, Value::constant(high.number() << 8));
    assembler_.lea(low32(allocator_.define()), sum);
    return;
  }
  const x86::Gp page = full(allocator_.use(high));
  const Register offset = low.is_constant() ? no_register : allocator_.use(low);
  const Register result = allocator_.define();
  unsigned shift = 0;
  if (allocator_.flags_are_needed()) {
    assembler_.lea(x86::eax, x86::ptr(std::uint64_t{0}, page, 3));
    assembler_.lea(x86::eax, x86::ptr(std::uint64_t{0}, x86::rax, 3));
    shift = 2;
  } else {
    allocator_.release_flags();
    assembler_.mov(x86::eax, page.r32());
    assembler_.shl(x86::eax, 8);
  }
  assembler_.lea(low32(result), low.is_constant() ? x86::ptr(std::uint64_t{low.number()}, x86::rax, shift)
                                                  : x86::ptr(full(offset), x86::rax, shift));
}

void ValueWriter::write(const Operation& operation) {
  const Value first = operation.arguments[0];
  switch (operation.code) {
    case Code::slot: allocator_.define_in(slot_homes[operation.number]); break;
    case Code::add: write_add(operation); break;
    case Code::sub: write_binary(Id::kIdSub, operation); break;
    case Code::bit_and: write_binary(Id::kIdAnd, operation); break;
    case Code::bit_or: write_binary(Id::kIdOr, operation); break;
    case Code::bit_xor: write_binary(Id::kIdXor, operation); break;
    case Code::add_with_carry:
    case Code::subtract_with_borrow: write_sum(operation); break;
    case Code::rotate_left:
    case Code::rotate_right: write_rotate(operation); break;
    case Code::carry_out: {
      const bool is_borrow = region_.operations[first.operation()].code == Code::subtract_with_borrow;
      allocator_.define_as(is_borrow ? CondCode::kNC : CondCode::kC);
      break;
    }
    case Code::overflow_out: allocator_.define_as(CondCode::kO); break;
    case Code::any_set: write_any_set(operation); break;
    case Code::equals: {
      const Register reg = allocator_.use(first);
      allocator_.release_flags();
      assembler_.cmp(low32(reg), operation.number);
      allocator_.define_as(CondCode::kE);
      break;
    }
    case Code::negate: write_negate(first); break;
    case Code::select: write_select(operation); break;
    case Code::join: write_join(first, operation.arguments[1]); break;
    case Code::low: {
      const Register word = allocator_.use(first);
      assembler_.movzx(low32(allocator_.define()), low8(word));
      break;
    }
    case Code::high:
      assembler_.mov(x86::eax, low32(allocator_.use(first)));
      assembler_.movzx(x86::eax, x86::ah);
      assembler_.mov(low32(allocator_.define()), x86::eax);
      break;
    case Code::index:
      assembler_.lea(x86::eax, sum_of(allocator_, first, operation.arguments[1]));
      assembler_.movzx(low32(allocator_.define()), x86::ax);
      break;
    default: assert(false && "not an operation that only computes");
  }
}

}  // namespace test65::jit::x64
