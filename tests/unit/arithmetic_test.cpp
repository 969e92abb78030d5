#include <gtest/gtest.h>

#include "machine/machine.h"

namespace test65::tests {
namespace {

using cpu::Variant;
using machine::EngineKind;

std::uint32_t crc32(std::uint32_t crc, std::uint8_t byte) {
  crc ^= byte;
  for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ ((crc & 1) != 0 ? 0xEDB88320 : 0);
  return crc;
}

/// zlib's CRC-32 of A and P after ADC, then after SBC, for every D, C, A and operand, outermost first.
std::uint32_t checksum(Variant variant, EngineKind engine) {
  constexpr std::array<std::uint8_t, 6> code = {0x65, 0x10, 0x00, 0xE5, 0x10, 0x00};  // ADC $10, BRK, SBC $10, BRK
  machine::Machine machine({variant}, {engine});
  machine.load(0x1000, code);
  std::uint32_t crc = 0xFFFFFFFF;
  for (unsigned input = 0; input < 1U << 18; ++input) {
    const auto flags = static_cast<std::uint8_t>((input >> 17) * cpu::flag::decimal + (input >> 16 & 1));
    machine.poke(0x10, static_cast<std::uint8_t>(input));
    for (const std::uint16_t start : {0x1000, 0x1003}) {
      machine.state().set_registers({.pc = start, .a = static_cast<std::uint8_t>(input >> 8), .p = flags});
      machine.run(cpu::no_cycle_limit);
      crc = crc32(crc32(crc, machine.state().a), machine.state().registers().p | cpu::flag::brk);
    }
  }
  return ~crc;
}

// The first two are of the recordings from an Atari 800XL and a W65C02S in sidneycadot/6502-test. The third is
// qe6502's.
TEST(Arithmetic, EveryAdditionAndSubtractionMatchesTheChips) {
  for (const EngineKind engine : {EngineKind::interpreter, EngineKind::jit}) {
    EXPECT_EQ(checksum(Variant::nmos, engine), 0xDA986C72);
    EXPECT_EQ(checksum(Variant::wdc_65c02, engine), 0x5B4597E0);
    EXPECT_EQ(checksum(Variant::ricoh_2a03, engine), 0xD5844F66);
  }
}

}  // namespace
}  // namespace test65::tests
