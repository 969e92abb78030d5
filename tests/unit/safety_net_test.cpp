// Makes translations wrong on purpose, to show that the checks on the JIT would notice.

#include <gtest/gtest.h>

#include <algorithm>

#include "support/random_program.h"

namespace test65::tests {
namespace {

using jit::Code;

auto replacing(Code right, Code wrong) {
  return [=](jit::Region& region) {
    for (jit::Operation& operation : region.operations)
      operation.code = operation.code == right ? wrong : operation.code;
  };
}

class SafetyNet : public testing::Test {
 protected:
  void SetUp() override {
    if (!machine::jit_is_available()) GTEST_SKIP() << "this build has no JIT";
  }

  /// Empty if the verifier finds nothing.
  static std::string verify(std::function<void(jit::Region&)> tamper, bool watches = false) {
    machine::EngineSettings settings{machine::EngineKind::jit};
    settings.jit = {.verifies = true, .extra_pass = std::move(tamper)};
    machine::Machine machine({}, settings);
    machine.load(0x1000, std::array<std::uint8_t, 6>{0x49, 0x03, 0x85, 0x10, 0xA9, 0x00});  // EOR #3, STA $10, LDA #0
    machine.state().set_registers({.pc = 0x1000, .a = 1});
    if (watches) machine.watch(0x10, machine::watch::writes);
    try {
      machine.run(cpu::no_cycle_limit);
      return "";
    } catch (const jit::Mismatch& mismatch) {
      return mismatch.what();
    }
  }

  static void expect_to_hold(const std::string& text, std::string_view part) {
    EXPECT_NE(text.find(part), std::string::npos) << text;
  }
};

TEST_F(SafetyNet, TheVerifierPassesARightTranslation) { EXPECT_EQ(verify({}, true), ""); }

TEST_F(SafetyNet, TheVerifierShowsAWrongByteWithItsRegion) {
  const std::string report = verify(replacing(Code::bit_xor, Code::bit_or));
  expect_to_hold(report, "$0010 is $03 compiled, and $02 interpreted");
  expect_to_hold(report, "$1000: EOR #$03");
}

TEST_F(SafetyNet, TheVerifierShowsAWrongRegisterOrCycleCount) {
  const std::string report =
      verify([](jit::Region& region) { region.edges.back().slots[1] = jit::Value::constant(9); });
  expect_to_hold(report,
                 "compiled:    PC=$1006 A=$00 X=$09 Y=$00 SP=$FD nv-bdIZc at cycle 7\n"
                 "interpreted: PC=$1006 A=$00 X=$00 Y=$00 SP=$FD nv-bdIZc at cycle 7\n");
  expect_to_hold(verify([](jit::Region& region) { --region.edges.back().cycles; }), "at cycle 6");
}

TEST_F(SafetyNet, TheVerifierNoticesAMissedTrap) {
  const auto skip_the_check = [](jit::Region& region) {
    jit::Operation& write = *std::ranges::find(region.operations, Code::write_trapped, &jit::Operation::code);
    write = {.code = Code::store,
             .number = write.number + std::uint32_t{offsetof(cpu::State, ram)},
             .arguments = write.arguments};
  };
  expect_to_hold(verify(skip_the_check, true), "missed a trap on a write of $0010");
}

TEST_F(SafetyNet, RandomProgramsFindAndShrinkAWrongTranslation) {
  const auto fails = [](const RandomProgram& program) { return !compare_with_reference(program).difference.empty(); };
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    RandomProgram program = make_random_program(seed);
    program.engine.jit.verifies = false;
    program.engine.jit.extra_pass = replacing(Code::rotate_left, Code::rotate_right);
    if (program.code.size() < 40 || !fails(program)) continue;
    const RandomProgram small = shrink(program, fails);
    EXPECT_TRUE(fails(small));
    EXPECT_LT(std::ranges::count(listing(small), '\n'), 10) << listing(small);
    return;
  }
  FAIL() << "no program noticed";
}

}  // namespace
}  // namespace test65::tests
