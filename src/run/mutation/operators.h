#pragma once

// The faults that are put into a program.

#include <string_view>
#include <vector>

#include "cpu/disassembler.h"

namespace test65::run {

struct Mutation {
  std::string_view operator_name;
  /// As long as the instruction. If that is removed, each is a NOP.
  std::vector<std::uint8_t> bytes;
};

std::vector<Mutation> mutations_of(cpu::Variant variant, const cpu::Encoded& instruction);

/// The first instruction of what the mutation puts in its place.
cpu::Encoded mutated(cpu::Encoded instruction, const Mutation& mutation);

}  // namespace test65::run
