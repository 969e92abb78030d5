#pragma once

// Decimal arithmetic by look-up. What ADC or SBC gives depends only on three sums: of the low digits and the carry, of
// the high digits, and of the sign bits. The tables are filled by running the instructions' own definitions.

#include "jit/builder.h"

namespace test65::jit {

struct DecimalResult {
  Value a;
  Value carry;
  Value overflow;
  Value nz;
};

/// Must be done once before code from `look_up_decimal` runs.
void fill_decimal_tables(cpu::State& state);

DecimalResult look_up_decimal(Builder& builder, bool subtracts, Value a, Value operand, Value carry);

}  // namespace test65::jit
