#include "jit/decimal_tables.h"

#include <cstddef>
#include <cstring>

#include "cpu/arithmetic.h"
#include "cpu/scalar_core.h"

namespace test65::jit {
namespace {

/// Leaves room above each digit and the sign, so that two such numbers add up to all three sums.
constexpr unsigned spread(unsigned byte) { return (byte & 0x0F) | (byte & 0xF0) << 1 | (byte & 0x80) << 3; }

constexpr std::size_t sum_count = 2 * spread(0xFF) + 2;

struct Tables {
  struct Results {
    std::array<std::uint16_t, sum_count> nz;
    std::array<std::uint8_t, sum_count> a;
    std::array<bool, sum_count> carry;
    std::array<bool, sum_count> overflow;
  };
  std::array<std::uint16_t, 0x100> spread;
  /// For ADC and then SBC, whose operand is inverted.
  std::array<Results, 2> results;
};
static_assert(sizeof(Tables) <= sizeof(cpu::State::jit_tables));

Value load(Builder& builder, Type type, std::size_t table, Value index) {
  if (type == Type::word) index = builder.offset(index, index);
  const auto field = static_cast<std::uint32_t>(offsetof(cpu::State, jit_tables) + table);
  return builder.emit_pure({.code = Code::load, .type = type, .number = field, .arguments = {index}});
}

Value spread(Builder& builder, Value byte) {
  if (byte.is_constant()) return Builder::word(spread(byte.number()));
  return load(builder, Type::word, offsetof(Tables, spread), byte);
}

}  // namespace

void fill_decimal_tables(cpu::State& state) {
  Tables tables{};
  const cpu::Registers registers = state.registers();
  state.decimal = true;
  for (unsigned a = 0; a < 0x100; ++a) {
    tables.spread[a] = static_cast<std::uint16_t>(spread(a));
    // With every A, these operands make every sum.
    for (const unsigned high : {0x00U, 0x70U, 0x80U, 0xF0U}) {
      for (const unsigned low : {0U, 0x0FU, 0x10U}) {
        const unsigned operand = high | std::min(low, 0x0FU);
        const bool carry = low == 0x10;
        for (const bool subtracts : {false, true}) {
          cpu::ExactCore cpu(state);
          cpu.a = static_cast<std::uint8_t>(a);
          cpu.carry = carry;
          subtracts ? cpu::subtract(cpu, static_cast<std::uint8_t>(~operand))
                    : cpu::add(cpu, static_cast<std::uint8_t>(operand));
          Tables::Results& results = tables.results[subtracts ? 1 : 0];
          const std::size_t sum = spread(a) + spread(operand) + (carry ? 1 : 0);
          results.nz[sum] = cpu::narrow_word(cpu.nz);
          results.a[sum] = cpu::narrow(cpu.a);
          results.carry[sum] = cpu.carry != 0;
          results.overflow[sum] = cpu.overflow != 0;
        }
      }
    }
  }
  state.set_registers(registers);
  std::memcpy(state.jit_tables.data(), &tables, sizeof tables);
}

DecimalResult look_up_decimal(Builder& builder, bool subtracts, Value a, Value operand, Value carry) {
  const Value first = spread(builder, a);
  const Value both =
      builder.offset(first, spread(builder, subtracts ? builder.bit_xor(operand, Builder::byte(0xFF)) : operand));
  const Value sum = builder.offset(both, builder.select(carry, Builder::byte(1), Builder::byte(0)));
  const auto result = [&](Type type, std::size_t member) {
    const std::size_t table = offsetof(Tables, results) + (subtracts ? sizeof(Tables::Results) : 0) + member;
    if (!sum.is_constant()) return load(builder, type, table, sum);
    return load(builder, type, table + std::size_t{sum.number()} * (type == Type::word ? 2 : 1), {});
  };
  return {result(Type::byte, offsetof(Tables::Results, a)), result(Type::bit, offsetof(Tables::Results, carry)),
          result(Type::bit, offsetof(Tables::Results, overflow)), result(Type::word, offsetof(Tables::Results, nz))};
}

}  // namespace test65::jit
