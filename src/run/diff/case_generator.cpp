#include "run/diff/case_generator.h"

#include "base/format.h"
#include "run/diff/case_runner.h"

namespace test65::run {

CaseGenerator::CaseGenerator(cpu::Variant variant, std::uint64_t seed) : machine_({variant}, {}), random_(seed) {
  const std::vector<std::uint8_t> accesses(cpu::address_count, machine::watch::all_reads | machine::watch::writes);
  machine_.watch_always(std::span(accesses).first<cpu::address_count>());
  machine_.set_observer(this);
}

/// A quarter of them are at the edges of flags and pages.
std::uint8_t CaseGenerator::byte() {
  static constexpr std::array<std::uint8_t, 8> edges = {0x00, 0x01, 0x0F, 0x7F, 0x80, 0x99, 0xFE, 0xFF};
  const std::uint64_t bits = random_();
  return bits % 4 == 0 ? edges[bits / 4 % edges.size()] : static_cast<std::uint8_t>(bits / 4);
}

void CaseGenerator::give(std::uint16_t address, std::uint8_t value) {
  has_value_.set(address);
  initial_.ram[address] = value;
  machine_.poke(address, value);
}

std::optional<std::uint8_t> CaseGenerator::on_read(std::uint16_t address, cpu::Purpose /*purpose*/) {
  if (!has_value_[address]) give(address, byte());
  return std::nullopt;
}

bool CaseGenerator::on_write(std::uint16_t address, std::uint8_t /*value*/, cpu::Purpose /*purpose*/) {
  has_value_.set(address);
  return true;
}

bool CaseGenerator::try_to_make(std::uint32_t steps) {
  cpu::State& state = machine_.state();
  machine_.reset();
  has_value_.reset();
  initial_ = {static_cast<std::uint16_t>(random_()), byte(), byte(), byte(), byte(),
              static_cast<std::uint8_t>(random_())};
  state.set_registers(registers_of(initial_));
  initial_.p = state.registers().p;
  for (std::uint32_t step = 0; step < steps; ++step) {
    while (!has_value_[state.pc]) {
      const auto opcode = static_cast<std::uint8_t>(random_());
      if (!cpu::halts(cpu::opcode_table(state.variant)[opcode].op)) give(state.pc, opcode);
    }
    const cpu::Instruction& row = state.instruction_at(state.pc);
    if (cpu::halts(row.op)) return false;
    // Another simulator may fetch operands that are ignored here.
    for (unsigned offset = 1; offset < row.length(); ++offset)
      on_read(static_cast<std::uint16_t>(state.pc + offset), cpu::Purpose::fetch);
    machine_.step();
  }
  return true;
}

model::RecordedCase CaseGenerator::next(std::uint32_t steps) {
  while (!try_to_make(steps)) {
  }
  return {format("{:02x} #{}", initial_.ram[initial_.pc], ++count_), initial_, steps};
}

}  // namespace test65::run
