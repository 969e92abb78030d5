#include "jit/a64/immediates.h"

#include <asmjit/arm/a64utils.h>

namespace test65::jit::a64 {
namespace {

bool is_logical(std::uint32_t number) { return arm::Utils::isLogicalImm(number, 32); }

asmjit::Operand in_register(arm::Assembler& assembler, std::uint32_t number, const arm::Gp& spare) {
  assembler.mov(spare, number);
  return spare;
}

}  // namespace

void add_number(arm::Assembler& assembler, const arm::Gp& sum, const arm::Gp& base, std::uint32_t number) {
  const std::uint32_t low = number % immediate_limit;
  const std::uint32_t high = number - low;
  if (high != 0) assembler.add(sum, base, high);
  if (low != 0 || (high == 0 && sum != base)) assembler.add(sum, high != 0 ? sum : base, low);
}

asmjit::Operand arithmetic_operand(arm::Assembler& assembler, std::uint32_t number, const arm::Gp& spare) {
  const bool fits_shifted = number % immediate_limit == 0 && number / immediate_limit < immediate_limit;
  if (number < immediate_limit || fits_shifted) return asmjit::Imm(number);
  return in_register(assembler, number, spare);
}

asmjit::Operand logical_operand(arm::Assembler& assembler, std::uint32_t number, const arm::Gp& spare) {
  if (is_logical(number)) return asmjit::Imm(number);
  return in_register(assembler, number, spare);
}

asmjit::Operand mask_operand(arm::Assembler& assembler, std::uint32_t mask, Type type, const arm::Gp& spare) {
  const std::uint32_t repeated = mask * (type == Type::word ? 0x0001'0001U : 0x0101'0101U);
  return logical_operand(assembler, !is_logical(mask) && is_logical(repeated) ? repeated : mask, spare);
}

}  // namespace test65::jit::a64
