// Every opcode of every processor, compiled, against the interpreter.

#include <gtest/gtest.h>

#include <random>

#include "machine/machine.h"

namespace test65::tests {
namespace {

using Code = std::vector<std::uint8_t>;

constexpr std::array<std::uint8_t, 8> edges = {0x00, 0x01, 0x0F, 0x7F, 0x80, 0x99, 0xFE, 0xFF};
/// They wrap in zero page, cross pages, reach the stack and the banked areas, and wrap at $FFFF.
constexpr std::array<std::uint16_t, 10> operands = {0x0000, 0x0001, 0x00FF, 0x017F, 0x0280,
                                                    0x02FF, 0xCFFE, 0xDFFF, 0xFF81, 0xFFFF};
constexpr std::uint16_t first_address = 0x1000;
constexpr int states_per_instruction = 6;

class EncodingSweep : public testing::TestWithParam<std::tuple<cpu::Variant, machine::Board>> {
 protected:
  std::uint8_t edge() {
    return random() % 4 == 0 ? static_cast<std::uint8_t>(random()) : edges[random() % edges.size()];
  }

  /// Each instruction is at an address of its own, so that it is compiled as a constant. BRK follows it.
  std::vector<std::uint16_t> load_instructions(machine::Machine& machine) {
    std::vector<std::uint16_t> starts;
    std::uint16_t address = first_address;
    for (unsigned opcode = 0; opcode < 256; ++opcode) {
      for (const std::uint16_t operand : operands) {
        Code instruction = {static_cast<std::uint8_t>(opcode), static_cast<std::uint8_t>(operand),
                            static_cast<std::uint8_t>(operand >> 8)};
        instruction.resize(cpu::opcode_table(machine.state().variant)[opcode].length());
        // Once with registers that are known only at run time, and once with constants to fold.
        for (Code code : {Code(), Code{0xA2, edge(), 0xA0, edge(), 0xA9, edge(),
                                       static_cast<std::uint8_t>(random() % 2 == 0 ? 0x18 : 0x38)}}) {
          code.insert(code.end(), instruction.begin(), instruction.end());
          code.push_back(0x00);
          machine.load(address, code);
          starts.push_back(std::exchange(address, static_cast<std::uint16_t>(address + code.size())));
        }
      }
    }
    return starts;
  }

  void scramble(machine::Machine& machine, std::uint16_t start) {
    machine.reset();
    machine.state().set_registers({start, edge(), edge(), edge(), edge(), static_cast<std::uint8_t>(random())});
    for (const std::uint16_t operand : operands) {
      for (const unsigned offset : {0U, 1U, unsigned{machine.state().x}, unsigned{machine.state().y}}) {
        machine.poke(static_cast<std::uint16_t>(operand + offset), edge());
        machine.poke(static_cast<std::uint8_t>(operand + offset), edge());
      }
    }
  }

  std::mt19937 random{1};
};

TEST_P(EncodingSweep, CompiledCodeAgreesWithTheInterpreter) {
  if (!machine::jit_is_available()) GTEST_SKIP() << "this build has no JIT";
  machine::EngineSettings settings{machine::EngineKind::jit};
  settings.jit = {.cache_size = 128 << 10, .max_instructions = 5, .verifies = true};
  machine::Machine machine({std::get<0>(GetParam()), std::get<1>(GetParam())}, settings);
  const std::vector<std::uint16_t> starts = load_instructions(machine);
  for (const std::uint16_t start : starts) {
    for (int state = 0; state < states_per_instruction; ++state) {
      scramble(machine, start);
      // The nearest limit at which a region still runs. A difference throws.
      machine.run(jit::unchecked_cycles + 1);
    }
  }
  const jit::Statistics statistics = machine.jit_statistics();
  EXPECT_GT(statistics.verified, starts.size() * states_per_instruction * 9 / 10);
  EXPECT_GT(statistics.retired, statistics.compiled / 2) << "the cache should have filled and started again";
}

INSTANTIATE_TEST_SUITE_P(Plain, EncodingSweep,
                         testing::Combine(testing::Values(cpu::Variant::nmos, cpu::Variant::ricoh_2a03,
                                                          cpu::Variant::wdc_65c02, cpu::Variant::rockwell_65c02,
                                                          cpu::Variant::synertek_65sc02),
                                          testing::Values(machine::Board::plain_ram)));
INSTANTIATE_TEST_SUITE_P(C64, EncodingSweep, testing::Values(std::tuple(cpu::Variant::nmos, machine::Board::c64)));

}  // namespace
}  // namespace test65::tests
