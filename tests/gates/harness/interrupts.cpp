#include "cpu/interpreter.h"
#include "judges.h"
#include "running.h"

namespace test65::gates {
namespace {

constexpr std::uint16_t start = 0x0400;
constexpr std::uint16_t nmos_success = 0x06F5;
constexpr std::uint16_t cmos_success = 0x0719;
constexpr std::uint64_t cycle_limit = 100'000;

constexpr std::uint16_t port = 0xBFFC;
constexpr std::uint8_t irq_line = 0x01;
constexpr std::uint8_t nmi_line = 0x02;

/// The chip looks at its lines before an instruction's last cycle, which is when a store sets the port, and CLI, SEI
/// and PLP the I flag. So what counts is how they stood before the instruction.
///
/// An NMOS chip also lets an NMI take over a BRK halfway. That happens within an instruction, so it is not modelled.
class InterruptLines {
 public:
  explicit InterruptLines(machine::Machine& machine) : machine_(machine) {}

  bool are_quiet() const { return !nmi_is_pending_ && (machine_.peek(port) & (irq_line | nmi_line)) == 0; }

  void step_and_poll() {
    cpu::State& state = machine_.state();
    const std::uint8_t lines = machine_.peek(port);
    const bool was_masked = state.interrupt_disable;
    const cpu::Op op = step(machine_).op;
    const bool is_masked = op == cpu::Op::rti ? state.interrupt_disable : was_masked;
    // The first instruction of a handler always runs.
    const bool polls = op != cpu::Op::brk;
    if (polls && nmi_is_pending_) {
      nmi_is_pending_ = false;
      cpu::take_interrupt(state, cpu::Interrupt::nmi);
    } else if (polls && (lines & irq_line) != 0 && !is_masked) {
      cpu::take_interrupt(state, cpu::Interrupt::irq);
    }
    if ((machine_.peek(port) & ~lines & nmi_line) != 0) nmi_is_pending_ = true;
  }

 private:
  machine::Machine& machine_;
  bool nmi_is_pending_ = false;
};

/// A watch would see the write, but could not stop the engine at it.
void pause_at_stores_to_port(machine::Machine& machine) {
  for (std::uint16_t address = start; address < cpu::address_count - 2; ++address) {
    const int operand = machine.peek(address + 1) | machine.peek(address + 2) << 8;
    if (machine.state().instruction_at(address).op == cpu::Op::sta && operand == port) machine.add_pause(address);
  }
}

}  // namespace

void judge_interrupts(machine::Machine& machine, std::span<const Path> files) {
  cpu::State& state = machine.state();
  const std::uint16_t success = cpu::is_cmos(state.variant) ? cmos_success : nmos_success;
  load(machine, 0, read_bytes(files.front()));
  machine.poke(port, 0);
  state.pc = start;
  machine.add_pause(success);
  pause_at_stores_to_port(machine);

  InterruptLines lines(machine);
  while (true) {
    if (lines.are_quiet()) run_to_pause(machine, cycle_limit);
    if (state.pc == success) return;
    if (state.cycles > cycle_limit) fail(machine, "the program passed its cycle limit");
    lines.step_and_poll();
  }
}

}  // namespace test65::gates
