#include <gtest/gtest.h>

#include "machine/machine.h"

namespace test65::tests {
namespace {

using Code = std::vector<std::uint8_t>;

class JitTest : public testing::Test {
 protected:
  void SetUp() override {
    if (!machine::jit_is_available()) GTEST_SKIP() << "this build has no JIT";
  }

  /// Runs to the first BRK, and returns how many cycles were interpreted.
  std::uint64_t run_from(std::uint16_t start) {
    cpu::State& state = machine.state();
    const std::uint64_t before = state.cycles - machine.jit_statistics().cycles;
    state.pc = start;
    while (machine.run(cpu::no_cycle_limit), state.instruction_at(state.pc).op != cpu::Op::brk) machine.step();
    return state.cycles - machine.jit_statistics().cycles - before;
  }

  machine::Machine machine{{cpu::Variant::nmos, machine::Board::c64}, {machine::EngineKind::jit}};
};

TEST_F(JitTest, DecimalArithmeticStaysCompiled) {
  machine.load(0x1000, Code{0xF8, 0xA2, 57, 0x18, 0x69, 0x01, 0xCA, 0xD0, 0xFA});  // SED, then 57 times ADC #1
  EXPECT_EQ(run_from(0x1000), 0);
  EXPECT_EQ(machine.state().a, 0x57);
}

TEST_F(JitTest, APatchedOperandCostsNoRecompilation) {
  machine.load(0x1000, Code{0x8A, 0x8D, 0x00, 0x20, 0xEE, 0x02, 0x10, 0xE8, 0xD0, 0xF6});  // STA $20nn, INC nn
  EXPECT_EQ(run_from(0x1000), 0);
  EXPECT_EQ(machine.peek(0x20C7), 0xC7);
  EXPECT_EQ(machine.jit_statistics().compiled, 1);
}

TEST_F(JitTest, AnOpcodeThatAlternatesIsLearnt) {
  // Each round flips $1000 between INY and DEY.
  machine.load(0x1000, Code{0xC8, 0xAD, 0x00, 0x10, 0x49, 0x40, 0x8D, 0x00, 0x10, 0xE8, 0xE0, 201, 0xD0, 0xF2});
  EXPECT_LE(run_from(0x1000), 2);
  EXPECT_EQ(machine.state().y, 1);
}

TEST_F(JitTest, ALaterOverlayIsCompiledToo) {
  // One-byte instructions that leave X and Y alone, each in turn the body of a loop of 65,536 rounds.
  for (const std::uint8_t opcode : Code{0x0A, 0x18, 0x2A, 0x38, 0x4A, 0x6A, 0x78, 0x8A, 0x98, 0xB8, 0xEA}) {
    machine.load(0x1000, Code{opcode, 0xE8, 0xD0, 0xFC, 0xC8, 0xD0, 0xF9});
    EXPECT_LT(run_from(0x1000), 20'000) << int{opcode};
  }
}

TEST_F(JitTest, AWriteThroughAPointerReachesAByteThatALoopKeepsInARegister) {
  machine.load(0x0010, Code{0x20, 0x00});
  machine.load(0x0025, Code{1});
  // Adds up $25 while clearing $20 to $2F: LDY #0, TXA, CLC, ADC $25, TAX, LDA #0, STA ($10),Y, INY, CPY #16, BNE
  machine.load(0x1000, Code{0xA0, 0, 0x8A, 0x18, 0x65, 0x25, 0xAA, 0xA9, 0, 0x91, 0x10, 0xC8, 0xC0, 16, 0xD0, 0xF2});
  EXPECT_EQ(run_from(0x1000), 0);
  EXPECT_EQ(machine.state().x, 6);
}

TEST_F(JitTest, APointerMayMoveOnIntoABank) {
  machine.load(0x0010, Code{0x00, 0x90});
  machine.load(0xA000, Code{1});
  machine.load_rom(0xA000, Code{2});
  // Until it finds a byte that is not zero: INC $11, LDA ($10),Y, BEQ
  machine.load(0x1000, Code{0xE6, 0x11, 0xB1, 0x10, 0xF0, 0xFA});
  EXPECT_EQ(run_from(0x1000), 0);
  EXPECT_EQ(machine.state().a, 2);
}

TEST_F(JitTest, TheStackMayWrap) {
  machine.load(0x1000, Code{0xA2, 200, 0x8A, 0x48, 0x48, 0xCA, 0xD0, 0xFA});  // Pushes X twice, from 200 down
  EXPECT_EQ(run_from(0x1000), 0);
  EXPECT_EQ(machine.peek(0x00FF), 0);
  EXPECT_EQ(machine.peek(0x01FF), 73);
}

TEST_F(JitTest, CodeSurvivesAResetAndABankSwitch) {
  machine.load(0xE000, Code{0xA9, 1});
  machine.load_rom(0xE000, Code{0xA9, 2});
  for (int round = 0; round < 3; ++round) {
    machine.reset();
    run_from(0xE000);
    EXPECT_EQ(machine.state().a, 2);
    machine.poke(1, 0x35);
    run_from(0xE000);
    EXPECT_EQ(machine.state().a, 1);
  }
  EXPECT_EQ(machine.jit_statistics().compiled, 2);
}

TEST_F(JitTest, CodeGoesOnAfterASwitchThatChangesOnlyItsData) {
  machine.load(0xE000, Code{1});
  machine.load_rom(0xE000, Code{2});
  // LDX $E000 / LDA #$35 / STA $01 / LDY $E000
  machine.load(0x1000, Code{0xAE, 0x00, 0xE0, 0xA9, 0x35, 0x85, 0x01, 0xAC, 0x00, 0xE0});
  run_from(0x1000);
  EXPECT_EQ(machine.state().x, 2);
  EXPECT_EQ(machine.state().y, 1);
  EXPECT_EQ(machine.jit_statistics().compiled, 1);
}

TEST_F(JitTest, AWatchThatEndsLeavesOnlyTheBoardsTraps) {
  for (const std::uint16_t address : std::array<std::uint16_t, 2>{0x0001, 0x0030}) {
    machine.watch(address, machine::watch::writes);
    machine.stop_watching(address);
    EXPECT_EQ((machine.state().traps[address] & cpu::trap::write) != 0, address == 1);
  }
}

TEST_F(JitTest, ATrapThatHasGoneIsForgottenOnlyInALongRun) {
  machine.load(0x1000, Code{0xA5, 0x30, 0xE8, 0x4C, 0x00, 0x10});  // LDA $30 / INX / JMP
  const auto retired_after = [&](int millions_of_cycles) {
    machine.reset();
    machine.watch(0x30, machine::watch::reads);
    machine.state().pc = 0x1000;
    machine.run(10'000);
    machine.stop_watching(0x30);
    for (int slice = 0; slice < millions_of_cycles; ++slice) machine.run(machine.state().cycles + 1'000'000);
    return machine.jit_statistics().retired;
  };
  for (int test = 0; test < 20; ++test) EXPECT_EQ(retired_after(1), 0);
  EXPECT_GT(retired_after(20), 0);
}

TEST_F(JitTest, AResetUndoesWhatCompiledCodeWrote) {
  machine.load(0x1000, Code{0xA9, 7, 0x8D, 0x00, 0x40, 0x9D, 0xF0, 0x50, 0xE8, 0xD0, 0xFA});
  run_from(0x1000);
  EXPECT_EQ(machine.peek(0x51EF), 7);
  machine.reset();
  EXPECT_EQ(machine.peek(0x4000), 0);
  EXPECT_EQ(machine.peek(0x51EF), 0);
}

}  // namespace
}  // namespace test65::tests
