#include "cpu/state.h"

#include "cpu/arithmetic.h"
#include "cpu/scalar_core.h"

namespace test65::cpu {
namespace {

void mark_edge(State& state, std::size_t edge) {
  for (std::size_t address = edge - max_instruction_length; address < edge; ++address)
    state.traps[address] |= trap::edge;
}

}  // namespace

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): see jit_tables and meter_counters.
State::State(Variant cpu_variant) : variant(cpu_variant) {
  map(0, address_count, ram.data(), ram_bank);
  mark_edge(*this, address_count);
  traps_past_the_end.fill(trap::write);
  set_registers({});
}

Registers State::registers() const {
  // The core only reads here.
  ExactCore cpu(const_cast<State&>(*this));
  return {pc, a, x, y, s, narrow(status(cpu, false))};
}

void State::set_registers(const Registers& registers) {
  ExactCore cpu(*this);
  cpu.pc = registers.pc;
  cpu.a = registers.a;
  cpu.x = registers.x;
  cpu.y = registers.y;
  cpu.s = registers.s;
  set_status(cpu, registers.p);
  cpu.save();
}

void State::make_banked(std::uint16_t address, std::size_t size, std::size_t bank_size) {
  for (std::size_t at = address; at < address + size; at += window_size) banked_windows |= 1U << (at >> window_shift);
  for (std::size_t edge = address; edge <= address + size; edge += bank_size) mark_edge(*this, edge);
}

}  // namespace test65::cpu
