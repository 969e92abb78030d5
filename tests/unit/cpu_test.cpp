#include <gtest/gtest.h>

#include <algorithm>

#include "cpu/disassembler.h"
#include "machine/machine.h"

namespace test65::tests {
namespace {

using cpu::Variant;
using Code = std::vector<std::uint8_t>;

std::uint64_t cycles_of(Variant variant, const Code& code, const cpu::Registers& registers) {
  machine::Machine machine({variant}, {});
  machine.load(registers.pc, code);
  machine.state().set_registers(registers);
  machine.step();
  return machine.state().cycles;
}

TEST(Cpu, HasTheDocumentedNumberOfOpcodes) {
  const auto documented = [](Variant variant) {
    return std::ranges::count(cpu::opcode_table(variant), true, &cpu::Instruction::documented);
  };
  EXPECT_EQ(documented(Variant::nmos), 151);
  EXPECT_EQ(documented(Variant::synertek_65sc02), 178);
  EXPECT_EQ(documented(Variant::rockwell_65c02), 210);
  EXPECT_EQ(documented(Variant::wdc_65c02), 212);
}

TEST(Cpu, ChargesForPageCrossingsOnlyWhereTheChipDoes) {
  const cpu::Registers crossing{.pc = 0x1000, .x = 0x20};
  EXPECT_EQ(cycles_of(Variant::nmos, {0xBD, 0x00, 0x20}, crossing), 4);       // LDA $2000,X
  EXPECT_EQ(cycles_of(Variant::nmos, {0xBD, 0xF0, 0x20}, crossing), 5);       // LDA $20F0,X
  EXPECT_EQ(cycles_of(Variant::nmos, {0x9D, 0xF0, 0x20}, crossing), 5);       // STA $20F0,X
  EXPECT_EQ(cycles_of(Variant::nmos, {0x1E, 0x00, 0x20}, crossing), 7);       // ASL $2000,X
  EXPECT_EQ(cycles_of(Variant::wdc_65c02, {0x1E, 0x00, 0x20}, crossing), 6);  // ASL $2000,X
  EXPECT_EQ(cycles_of(Variant::wdc_65c02, {0xFE, 0x00, 0x20}, crossing), 7);  // INC $2000,X
}

TEST(Cpu, JudgesABranchFromTheNextInstruction) {
  EXPECT_EQ(cycles_of(Variant::nmos, {0xD0, 0x02}, {.pc = 0x10FE}), 3);
  EXPECT_EQ(cycles_of(Variant::nmos, {0xD0, 0xFC}, {.pc = 0x10FE}), 4);
  EXPECT_EQ(cycles_of(Variant::nmos, {0xF0, 0xFC}, {.pc = 0x10FE}), 2);
}

TEST(Cpu, InterruptsPushThePlaceAndFlagsWithoutBreak) {
  for (const Variant variant : {Variant::nmos, Variant::wdc_65c02}) {
    for (const cpu::Interrupt interrupt : {cpu::Interrupt::nmi, cpu::Interrupt::irq}) {
      machine::Machine machine({variant}, {});
      machine.load(0xFFFA, Code{0x11, 0x22, 0, 0, 0x33, 0x44});
      machine.state().set_registers({.pc = 0x1234, .p = 0xA9});
      cpu::take_interrupt(machine.state(), interrupt);

      const std::uint16_t handler = interrupt == cpu::Interrupt::nmi ? 0x2211 : 0x4433;
      const std::uint8_t flags = cpu::is_cmos(variant) ? 0xA5 : 0xAD;
      EXPECT_EQ(machine.state().registers(), (cpu::Registers{.pc = handler, .s = 0xFA, .p = flags}));
      EXPECT_EQ((Code{machine.peek(0x1FB), machine.peek(0x1FC), machine.peek(0x1FD)}), (Code{0xA9, 0x34, 0x12}));
      EXPECT_EQ(machine.state().cycles, 7);
    }
  }
}

TEST(Disassembler, WritesEachKindOfOperand) {
  const auto text = [](Variant variant, std::uint8_t opcode) {
    return cpu::disassemble(variant, {0x1000, {opcode, 0xF0, 0x12}});
  };
  EXPECT_EQ(text(Variant::nmos, 0xA2), "LDX #$F0");
  EXPECT_EQ(text(Variant::nmos, 0x0A), "ASL A");
  EXPECT_EQ(text(Variant::nmos, 0xB1), "LDA ($F0),Y");
  EXPECT_EQ(text(Variant::nmos, 0xC3), "DCP ($F0,X)");
  EXPECT_EQ(text(Variant::nmos, 0xBE), "LDX $12F0,Y");
  EXPECT_EQ(text(Variant::nmos, 0xD0), "BNE $0FF2");
  EXPECT_EQ(text(Variant::wdc_65c02, 0x7C), "JMP ($12F0,X)");
  EXPECT_EQ(text(Variant::wdc_65c02, 0xDF), "BBS5 $F0,$1015");
  EXPECT_EQ(text(Variant::wdc_65c02, 0xCB), "WAI");
  EXPECT_EQ(text(Variant::synertek_65sc02, 0xDF), "NOP");
}

}  // namespace
}  // namespace test65::tests
