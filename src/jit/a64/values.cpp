#include "jit/a64/values.h"

#include <cassert>

#include "jit/a64/immediates.h"

namespace test65::jit::a64 {
namespace {

using arm::CondCode;
using Id = arm::Inst::Id;

constexpr unsigned top_byte_shift = 24;
constexpr std::uint32_t below_top_byte = (1U << top_byte_shift) - 1;

}  // namespace

asmjit::Operand ValueWriter::use_or_immediate(Value byte) {
  if (byte.is_constant()) return asmjit::Imm(byte.number());
  return use(byte);
}

std::optional<CondCode> ValueWriter::condition_of(Value bit) const {
  const std::optional<codegen::Condition> condition = allocator_.condition_of(bit);
  return condition ? std::optional(CondCode(*condition)) : std::nullopt;
}

/// The bit lands in C, where a sum can use it too.
CondCode ValueWriter::test(Value bit) {
  if (const auto condition = condition_of(bit)) return *condition;
  load_carry(bit);
  allocator_.note_condition(bit, codegen::Condition(CondCode::kCS));
  return CondCode::kCS;
}

/// Whether the carry or overflow that follows a sum or rotation is live.
bool ValueWriter::is_wanted(const Operation& operation, Code flag_out) const {
  for (auto at = static_cast<std::size_t>(&operation - region_.operations.data()) + 1;; ++at) {
    const Operation& next = region_.operations[at];
    if (next.code == flag_out) return next.live;
    if (next.code != Code::carry_out) return false;
  }
}

/// Sets Z as well, if that costs nothing. On this host N never describes a result, since it is not bit 7.
void ValueWriter::write_and(const arm::GpW& result, const arm::GpW& value, const asmjit::Operand& mask) {
  if (allocator_.flags_are_needed()) {
    assembler_.emit(Id::kIdAnd, result, value, mask);
    return;
  }
  allocator_.release_flags();
  assembler_.emit(Id::kIdAnds, result, value, mask);
  allocator_.flags_describe_result();
}

void ValueWriter::write_wrapping(Id instruction, const Operation& operation) {
  const arm::GpW left = use(operation.arguments[0]);
  const asmjit::Operand right = use_or_immediate(operation.arguments[1]);
  const arm::GpW result = define();
  assembler_.emit(instruction, result, left, right);
  write_and(result, result, asmjit::Imm(0xFF));
}

void ValueWriter::write_logical(Id instruction, const Operation& operation) {
  const Value second = operation.arguments[1];
  const arm::GpW left = use(operation.arguments[0]);
  asmjit::Operand right = use_or_immediate(second);
  const arm::GpW result = define();
  if (instruction == Id::kIdAnd) {
    if (second.is_constant()) right = mask_operand(assembler_, second.number(), Type::byte, scratch);
    write_and(result, left, right);
  } else {
    if (second.is_constant()) right = logical_operand(assembler_, second.number(), scratch);
    assembler_.emit(instruction, result, left, right);
  }
}

void ValueWriter::write_address(const Operation& operation) {
  auto [left, right, unused] = operation.arguments;
  if (left.is_constant()) std::swap(left, right);
  const arm::GpW base = use(left);
  const asmjit::Operand distance = use_or_immediate(right);
  const arm::GpW result = define();
  if (right.is_constant()) {
    add_number(assembler_, result, base, right.number());
  } else {
    assembler_.emit(Id::kIdAdd, result, base, distance);
  }
  if (operation.code == Code::index) assembler_.and_(result, result, 0xFFFF);
}

/// Releases the flags and puts the bit in C.
void ValueWriter::load_carry(Value carry) {
  if (carry.is_constant()) {
    allocator_.release_flags();
    assembler_.emit(carry.is(1) ? Id::kIdSubs : Id::kIdAdds, arm::wzr, arm::wzr, arm::wzr);
  } else if (condition_of(carry) == CondCode::kCS) {
    allocator_.release_flags();
  } else {
    const arm::GpW bit = use(carry);
    allocator_.release_flags();
    assembler_.cmp(bit, 1);
  }
}

/// In the top byte of a register, C and V come out as the 6502's.
void ValueWriter::write_signed_sum(const Operation& operation) {
  const auto [first, second, carry] = operation.arguments;
  const bool subtracts = operation.code == Code::subtract_with_borrow;
  const bool uses_carry = !carry.is(subtracts ? 1 : 0);
  const arm::GpW left = use(first);
  const arm::GpW right = second.is_constant() ? second_scratch : use(second);
  if (uses_carry) {
    load_carry(carry);
  } else {
    allocator_.release_flags();
  }
  const arm::GpW result = define();
  assembler_.lsl(scratch, left, top_byte_shift);
  if (uses_carry) {
    // Ones pass a carry up to the top byte, as zeros do a borrow.
    const std::uint32_t filling = subtracts ? 0 : below_top_byte;
    if (second.is_constant()) {
      assembler_.mov(second_scratch, second.number() << top_byte_shift | filling);
    } else {
      assembler_.lsl(second_scratch, right, top_byte_shift);
      if (filling != 0) assembler_.orr(second_scratch, second_scratch, filling);
    }
    assembler_.emit(subtracts ? Id::kIdSbcs : Id::kIdAdcs, scratch, scratch, second_scratch);
  } else {
    if (second.is_constant()) assembler_.mov(right, second.number());
    assembler_.emit(subtracts ? Id::kIdSubs : Id::kIdAdds, scratch, scratch, right,
                    asmjit::Imm(arm::lsl(top_byte_shift)));
    allocator_.flags_describe_result();
  }
  assembler_.lsr(result, scratch, top_byte_shift);
}

void ValueWriter::write_unsigned_sum(const Operation& operation, Value left, Value right, Value carry) {
  const bool is_in_carry_flag = condition_of(carry) == CondCode::kCS;
  const arm::GpW base = use(left);
  const asmjit::Operand addend = is_in_carry_flag ? use_or_zero(right) : use_or_immediate(right);
  const asmjit::Operand carried = is_in_carry_flag ? asmjit::Operand() : use_or_immediate(carry);
  const bool carries_out = is_wanted(operation, Code::carry_out);
  if (carries_out) allocator_.release_flags();
  const arm::GpW result = define();
  assembler_.emit(is_in_carry_flag ? Id::kIdAdc : Id::kIdAdd, scratch, base, addend);
  if (!is_in_carry_flag && !carry.is(0)) assembler_.emit(Id::kIdAdd, scratch, scratch, carried);
  if (carries_out) {
    assembler_.cmp(scratch, 0x100);
    assembler_.and_(result, scratch, 0xFF);
  } else {
    write_and(result, scratch, asmjit::Imm(0xFF));
  }
}

/// Bytes borrow exactly when the registers that hold them do.
void ValueWriter::write_unsigned_difference(const Operation& operation) {
  const auto [first, second, carry] = operation.arguments;
  const arm::GpW left = use(first);
  const asmjit::Operand right = carry.is(1) ? use_or_immediate(second) : use_or_zero(second);
  if (carry.is(1)) {
    allocator_.release_flags();
    allocator_.flags_describe_result();
  } else {
    load_carry(carry);
  }
  const arm::GpW result = allocator_.result_is_used() ? define() : scratch;
  assembler_.emit(carry.is(1) ? Id::kIdSubs : Id::kIdSbcs, result, left, right);
  if (allocator_.result_is_used()) assembler_.and_(result, result, 0xFF);
}

void ValueWriter::write_sum(const Operation& operation) {
  const auto [left, right, carry] = operation.arguments;
  if (is_wanted(operation, Code::overflow_out)) {
    write_signed_sum(operation);
  } else if (operation.code == Code::add_with_carry) {
    write_unsigned_sum(operation, left, right, carry);
  } else {
    write_unsigned_difference(operation);
  }
}

void ValueWriter::write_rotate_left(const Operation& operation) {
  const auto [value, carry, unused] = operation.arguments;
  if (!carry.is(0)) {
    write_unsigned_sum(operation, value, value, carry);
    return;
  }
  const arm::GpW byte = use(value);
  if (is_wanted(operation, Code::carry_out)) {
    allocator_.release_flags();
    assembler_.cmp(byte, 0x80);
  }
  assembler_.ubfiz(define(), byte, 1, 7);
}

/// The carry is left in Z, inverted.
void ValueWriter::write_rotate_right(const Operation& operation) {
  const auto [value, carry, unused] = operation.arguments;
  const arm::GpW byte = use(value);
  const arm::GpW top = carry.is_constant() ? arm::wzr : use(carry);
  if (is_wanted(operation, Code::carry_out)) {
    allocator_.release_flags();
    assembler_.tst(byte, 1);
  }
  const arm::GpW result = define();
  if (carry.is(1)) assembler_.orr(scratch, byte, 0x100);
  if (!carry.is_constant()) assembler_.orr(scratch, byte, top, arm::lsl(8));
  assembler_.lsr(result, carry.is(0) ? byte : scratch, 1);
}

void ValueWriter::write_any_set(const Operation& operation) {
  const Value value = operation.arguments[0];
  if (operation.number != 0xFF || !allocator_.flags_describe(value)) {
    const arm::GpW tested = use(value);
    allocator_.release_flags();
    assembler_.emit(Id::kIdTst, tested, mask_operand(assembler_, operation.number, Type::word, scratch));
  }
  define_as(CondCode::kNE);
}

void ValueWriter::write_compare(const Operation& operation, CondCode condition) {
  const arm::GpW compared = use(operation.arguments[0]);
  allocator_.release_flags();
  assembler_.emit(Id::kIdCmp, compared, arithmetic_operand(assembler_, operation.number, scratch));
  define_as(condition);
}

void ValueWriter::write_negate(Value bit) {
  if (const auto condition = condition_of(bit)) {
    define_as(arm::negateCond(*condition));
    return;
  }
  const arm::GpW source = use(bit);
  assembler_.eor(define(), source, 1);
}

void ValueWriter::write_select(const Operation& operation) {
  const arm::GpW yes = use_or_zero(operation.arguments[1]);
  const arm::GpW no = use_or_zero(operation.arguments[2]);
  const CondCode condition = test(operation.arguments[0]);
  assembler_.csel(define(), yes, no, condition);
}

/// Moves the lowest bits to this position, or those at it to the lowest.
void ValueWriter::write_bit_field(Id instruction, Value value, unsigned position, unsigned width) {
  const arm::GpW source = use(value);
  assembler_.emit(instruction, define(), source, position, width);
}

void ValueWriter::write(const Operation& operation) {
  const Value first = operation.arguments[0];
  switch (operation.code) {
    case Code::add: write_wrapping(Id::kIdAdd, operation); break;
    case Code::sub: write_wrapping(Id::kIdSub, operation); break;
    case Code::bit_and: write_logical(Id::kIdAnd, operation); break;
    case Code::bit_or: write_logical(Id::kIdOrr, operation); break;
    case Code::bit_xor: write_logical(Id::kIdEor, operation); break;
    case Code::shift_left: write_bit_field(Id::kIdUbfiz, first, operation.number, 8 - operation.number); break;
    case Code::shift_right: write_bit_field(Id::kIdUbfx, first, operation.number, 8 - operation.number); break;
    case Code::add_with_carry:
    case Code::subtract_with_borrow: write_sum(operation); break;
    case Code::rotate_left: write_rotate_left(operation); break;
    case Code::rotate_right: write_rotate_right(operation); break;
    case Code::carry_out:
      define_as(region_.operations[first.operation()].code == Code::rotate_right ? CondCode::kNE : CondCode::kCS);
      break;
    case Code::overflow_out: define_as(CondCode::kVS); break;
    case Code::any_set: write_any_set(operation); break;
    case Code::equals: write_compare(operation, CondCode::kEQ); break;
    case Code::at_least: write_compare(operation, CondCode::kHS); break;
    case Code::negate: write_negate(first); break;
    case Code::select: write_select(operation); break;
    case Code::page: write_bit_field(Id::kIdUbfiz, first, 8, 8); break;
    case Code::low: write_bit_field(Id::kIdUbfx, first, 0, 8); break;
    case Code::high: write_bit_field(Id::kIdUbfx, first, 8, 8); break;
    case Code::join:
    case Code::index:
    case Code::offset: write_address(operation); break;
    default: assert(false && "not an operation that only computes");
  }
}

}  // namespace test65::jit::a64
