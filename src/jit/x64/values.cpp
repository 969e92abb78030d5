#include "jit/x64/values.h"

#include <cassert>

namespace test65::jit::x64 {

using x86::CondCode;
using x86::Inst::Id;

/// An address operand for LEA. The values are not both constants.
x86::Mem ValueWriter::sum_of(Value left, Value right) {
  if (left.is_constant()) std::swap(left, right);
  const x86::Gp base = full(allocator_.use(left));
  if (right.is_constant()) return x86::ptr(base, static_cast<std::int32_t>(right.number()));
  return x86::ptr(base, full(allocator_.use(right)));
}

asmjit::Operand ValueWriter::use_byte(Value value) {
  if (value.is_constant()) return asmjit::Imm(static_cast<std::int8_t>(value.number()));
  return low8(allocator_.use(value));
}

/// The same, or memory if that is where the value is.
asmjit::Operand ValueWriter::use_byte_anywhere(Value value) {
  const Place place = allocator_.place_of(value);
  if (place.kind == Place::Kind::field) return state_field(place.number, 1);
  if (place.kind == Place::Kind::spill) return spill_slot(place.number, 1);
  return use_byte(value);
}

std::optional<CondCode> ValueWriter::condition_of(Value bit) const {
  const std::optional<codegen::Condition> condition = allocator_.condition_of(bit);
  return condition ? std::optional(CondCode(*condition)) : std::nullopt;
}

CondCode ValueWriter::test(Value bit) {
  if (const auto condition = condition_of(bit)) return *condition;
  const Register reg = allocator_.use(bit);
  allocator_.release_flags();
  assembler_.test(low8(reg), low8(reg));
  allocator_.note_condition(bit, codegen::Condition(CondCode::kNZ));
  return CondCode::kNZ;
}

/// Byte operations leave the rest of a register alone, so results stay zero-extended.
void ValueWriter::write_binary(Id instruction, const Operation& operation) {
  auto [left, right, unused] = operation.arguments;
  const bool right_is_spare = !right.is_constant() && !allocator_.outlives(right);
  if (instruction != Id::kIdSub && right_is_spare && allocator_.outlives(left)) std::swap(left, right);
  const asmjit::Operand source = use_byte_anywhere(right);
  const Register result = allocator_.define_from(left);
  allocator_.release_flags();
  assembler_.emit(instruction, low8(result), source);
  allocator_.flags_describe_result();
}

void ValueWriter::write_shift(Id instruction, const Operation& operation) {
  const Register result = allocator_.define_from(operation.arguments[0]);
  allocator_.release_flags();
  assembler_.emit(instruction, low8(result), operation.number);
}

void ValueWriter::write_add(const Operation& operation) {
  if (!allocator_.flags_are_needed()) {
    write_binary(Id::kIdAdd, operation);
    return;
  }
  if (const Value step = operation.arguments[1]; step.is(1) || step.is(0xFF)) {
    const Register result = allocator_.define_from(operation.arguments[0]);
    allocator_.release_flags({codegen::Condition(CondCode::kC), codegen::Condition(CondCode::kNC)});
    assembler_.emit(step.is(1) ? Id::kIdInc : Id::kIdDec, low8(result));
    allocator_.flags_describe_result();
    return;
  }
  const x86::Mem sum = sum_of(operation.arguments[0], operation.arguments[1]);
  const Register result = allocator_.define();
  assembler_.lea(x86::eax, sum);
  assembler_.movzx(low32(result), x86::al);
}

/// Releases the flags and sets the host's carry, which x86 inverts for subtraction. False if that would be clear, so
/// that the instruction without carry will do.
bool ValueWriter::load_carry(Value carry, bool as_borrow) {
  const CondCode wanted = as_borrow ? CondCode::kNC : CondCode::kC;
  const std::optional<CondCode> held = condition_of(carry);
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
  const asmjit::Operand source = use_byte_anywhere(right);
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
    define_as(mask == 0xFF ? CondCode::kNZ : CondCode::kS);
    return;
  }
  const Register reg = allocator_.use(value);
  allocator_.release_flags();
  if (mask <= 0xFF) {
    assembler_.test(low8(reg), static_cast<std::int8_t>(mask));
  } else {
    assembler_.test(low32(reg), mask);
  }
  define_as(CondCode::kNZ);
}

void ValueWriter::write_compare(const Operation& operation, CondCode condition) {
  const Register reg = allocator_.use(operation.arguments[0]);
  allocator_.release_flags();
  assembler_.cmp(low32(reg), operation.number);
  define_as(condition);
}

void ValueWriter::write_negate(Value bit) {
  if (const auto condition = condition_of(bit)) {
    define_as(x86::negateCond(*condition));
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
  assembler_.cmov(test(condition), low32(result), low32(chosen));
}

void ValueWriter::write_page(Value high) {
  if (allocator_.flags_are_needed()) {
    assembler_.lea(x86::eax, x86::ptr(std::uint64_t{0}, full(allocator_.use(high)), 3));
    assembler_.lea(x86::eax, x86::ptr(std::uint64_t{0}, x86::rax, 3));
    assembler_.lea(low32(allocator_.define()), x86::ptr(std::uint64_t{0}, x86::rax, 2));
    return;
  }
  const Register result = allocator_.define_from(high);
  allocator_.release_flags();
  assembler_.shl(low32(result), 8);
}

void ValueWriter::write(const Operation& operation) {
  const Value first = operation.arguments[0];
  switch (operation.code) {
    case Code::add: write_add(operation); break;
    case Code::sub: write_binary(Id::kIdSub, operation); break;
    case Code::bit_and: write_binary(Id::kIdAnd, operation); break;
    case Code::bit_or: write_binary(Id::kIdOr, operation); break;
    case Code::bit_xor: write_binary(Id::kIdXor, operation); break;
    case Code::shift_left: write_shift(Id::kIdShl, operation); break;
    case Code::shift_right: write_shift(Id::kIdShr, operation); break;
    case Code::add_with_carry:
    case Code::subtract_with_borrow: write_sum(operation); break;
    case Code::rotate_left:
    case Code::rotate_right: write_rotate(operation); break;
    case Code::carry_out: {
      const bool is_borrow = region_.operations[first.operation()].code == Code::subtract_with_borrow;
      define_as(is_borrow ? CondCode::kNC : CondCode::kC);
      break;
    }
    case Code::overflow_out: define_as(CondCode::kO); break;
    case Code::any_set: write_any_set(operation); break;
    case Code::equals: write_compare(operation, CondCode::kE); break;
    case Code::at_least: write_compare(operation, CondCode::kAE); break;
    case Code::negate: write_negate(first); break;
    case Code::select: write_select(operation); break;
    case Code::page: write_page(first); break;
    case Code::join:
    case Code::offset: {
      const x86::Mem sum = sum_of(first, operation.arguments[1]);
      assembler_.lea(low32(allocator_.define()), sum);
      break;
    }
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
      assembler_.lea(x86::eax, sum_of(first, operation.arguments[1]));
      assembler_.movzx(low32(allocator_.define()), x86::ax);
      break;
    default: assert(false && "not an operation that only computes");
  }
}

}  // namespace test65::jit::x64
