#include "running.h"

#include "base/format.h"
#include "cpu/disassembler.h"

namespace test65::gates {

void fail(const machine::Machine& machine, std::string_view problem) {
  const cpu::State& state = machine.state();
  throw std::runtime_error(format("{} at {}: {}  {}", problem, hex_address(state.pc),
                                  cpu::disassemble(state.variant, cpu::encoded_at(state, state.pc)),
                                  cpu::describe(state.registers())));
}

void load(machine::Machine& machine, std::uint16_t address, std::span<const std::uint8_t> bytes) {
  if (address + bytes.size() > cpu::address_count) throw FileError("the program does not fit in memory");
  machine.load(address, bytes);
}

void run_to_pause(machine::Machine& machine, std::uint64_t cycle_limit) {
  if (machine.run(cycle_limit) == cpu::Pause::stuck) fail(machine, "the program jumps to itself");
  if (machine.state().cycles > cycle_limit) fail(machine, "the program passed its cycle limit");
}

const cpu::Instruction& step(machine::Machine& machine) {
  const cpu::Instruction& instruction = machine.step();
  if (cpu::halts(instruction.op)) fail(machine, "the processor halted");
  return instruction;
}

void run_to(machine::Machine& machine, std::uint16_t address, std::uint64_t cycle_limit) {
  machine.add_pause(address);
  for (run_to_pause(machine, cycle_limit); machine.state().pc != address; run_to_pause(machine, cycle_limit)) {
    step(machine);
  }
}

void expect_zero(const machine::Machine& machine, std::uint16_t result_address) {
  if (const std::uint8_t result = machine.peek(result_address); result != 0) {
    fail(machine, format("the result in {} is {}", hex_address(result_address), hex_and_decimal(result)));
  }
}

}  // namespace test65::gates
