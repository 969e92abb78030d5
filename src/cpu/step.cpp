#include "cpu/instructions.h"
#include "cpu/interpreter.h"
#include "cpu/scalar_core.h"

namespace test65::cpu {
namespace {

void finish(ExactCore& cpu, unsigned cycles) {
  cpu.spend(cycles);
  cpu.state.cycles += static_cast<std::uint64_t>(-cpu.budget);
  cpu.save();
}

}  // namespace

const Instruction& step(State& state) {
  ExactCore cpu(state);
  const std::uint8_t opcode = cpu.fetch_opcode();
  const Instruction& row = opcode_table(state.variant)[opcode];
  state.count_instruction(state.pc, opcode);
  cpu.jump(cpu.address_of(row.length()));
  execute(cpu, row);
  finish(cpu, row.cycles);
  return row;
}

void return_from_subroutine(State& state) {
  ScalarCore<Reach::flat, Family::any> cpu(state);
  execute<Op::rts>(cpu, {});
  cpu.save();
}

void take_interrupt(State& state, Interrupt interrupt) {
  ExactCore cpu(state);
  enter_handler(cpu, interrupt == Interrupt::nmi ? nmi_vector : irq_vector, state.pc, false);
  finish(cpu, interrupt_cycles);
}

}  // namespace test65::cpu
