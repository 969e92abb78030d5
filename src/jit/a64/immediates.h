#pragma once

// Constants as operands. AArch64 encodes only some, and the others take another instruction.

#include "jit/a64/convention.h"

namespace test65::jit::a64 {

/// Additions, comparisons and byte accesses encode any number below this.
constexpr std::uint32_t immediate_limit = 0x1000;

/// For a number of up to 24 bits. It changes no flags, and no register but `sum`.
void add_number(arm::Assembler& assembler, const arm::Gp& sum, const arm::Gp& base, std::uint32_t number);

/// The last operand of an addition or comparison: an immediate, or else `spare` with the number in it.
asmjit::Operand arithmetic_operand(arm::Assembler& assembler, std::uint32_t number, const arm::Gp& spare);

/// The same for ORR and EOR.
asmjit::Operand logical_operand(arm::Assembler& assembler, std::uint32_t number, const arm::Gp& spare);

/// The same for AND and TST on a value of this type, above which the mask may have any bits.
asmjit::Operand mask_operand(arm::Assembler& assembler, std::uint32_t mask, Type type, const arm::Gp& spare);

}  // namespace test65::jit::a64
