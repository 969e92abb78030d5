#include "cpu/instructions.h"
#include "cpu/interpreter.h"
#include "cpu/scalar_core.h"

namespace test65::cpu {
namespace {

class LoggingCore : public ExactCore {
 public:
  LoggingCore(State& machine, std::vector<Access>* accesses) : ExactCore(machine), accesses_(accesses) {}

  Byte read(Word address, Purpose purpose) {
    const Byte value = ExactCore::read(address, purpose);
    if (accesses_ != nullptr) accesses_->push_back({narrow_word(address), narrow(value), purpose, false});
    return value;
  }

  void write(Word address, Byte value, Purpose purpose) {
    ExactCore::write(address, value, purpose);
    if (accesses_ != nullptr) accesses_->push_back({narrow_word(address), narrow(value), purpose, true});
  }

 private:
  std::vector<Access>* accesses_;
};

void finish(ExactCore& cpu, unsigned cycles) {
  cpu.spend(cycles);
  cpu.state.cycles += static_cast<std::uint64_t>(-cpu.budget);
  cpu.save();
}

}  // namespace

const Instruction& step(State& state, std::vector<Access>* accesses) {
  LoggingCore cpu(state, accesses);
  cpu.begin_instruction();
  const std::uint8_t opcode = narrow(cpu.fetch(0));
  const Instruction& row = opcode_table(state.variant)[opcode];
  cpu.count_instruction(opcode, state.cycles);
  cpu.jump(cpu.address_of(row.length()));
  execute(cpu, row);
  finish(cpu, row.cycles);
  if (state.meter != nullptr) state.meter->end_instruction(state.pc, state.s, state.cycles);
  return row;
}

void return_from_subroutine(State& state) {
  if (state.meter != nullptr) state.meter->close_call(state.s, state.cycles);
  ScalarCore<Reach::flat, Family::any> cpu(state);
  execute<Op::rts>(cpu, {});
  cpu.save();
}

void take_interrupt(State& state, Interrupt interrupt, std::vector<Access>* accesses) {
  LoggingCore cpu(state, accesses);
  enter_handler(cpu, interrupt == Interrupt::nmi ? nmi_vector : irq_vector, state.pc, false);
  finish(cpu, interrupt_cycles);
  if (state.meter != nullptr && state.meter->times_calls()) state.meter->tally_at(state.pc).cycles += interrupt_cycles;
}

}  // namespace test65::cpu
