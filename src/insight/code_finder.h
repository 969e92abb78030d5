#pragma once

// Tells a part's code from its data.

#include <set>

#include "insight/parts.h"

namespace test65::insight {

using Addresses = std::set<std::uint16_t>;

/// The address that a branch, JMP or JSR names.
std::optional<std::uint16_t> target_of(const cpu::Instruction& row, const cpu::Encoded& instruction);

/// The address that an instruction reads or writes, before any index.
std::optional<std::uint16_t> operand_of(const cpu::Instruction& row, const cpu::Encoded& instruction);

/// Whether the next instruction can follow it.
bool goes_on(cpu::Op op);

/// Where instructions begin. Those that `ran` do for certain. In doubt, bytes are data.
Addresses find_code(const Part& part, cpu::Variant variant, const Addresses& ran);

}  // namespace test65::insight
