#pragma once

// Which instructions count as reading or writing a register or flag. Two oddities belong to the definition: to index
// with X or Y is not to read it, and an instruction that writes a flag also reads it.

#include "cpu/opcodes.h"
#include "model/expression.h"

namespace test65::run {

bool reads_register(const cpu::Instruction& instruction, model::Register name);
bool writes_register(const cpu::Instruction& instruction, model::Register name);

}  // namespace test65::run
