#include "run/call_problems.h"

#include <algorithm>

#include "base/format.h"
#include "cpu/instructions.h"
#include "run/c64_routines.h"

namespace test65::run {
namespace {

std::string on_absent_rom(std::uint16_t address, const model::MachineSetup& machine) {
  const std::string_view routine = c64_routine_at(address);
  const auto holds_it = [&](const auto& image) { return image->holds(address); };
  const bool is_supplied =
      std::ranges::any_of(machine.system == model::System::c64 ? machine.roms : machine.loads, holds_it);
  if (routine.empty() || is_supplied || machine.cartridge) return "";
  return format("{} is {} in the C64's ROM, which is not loaded: add `mock(${:04x})` above the call",
                hex_address(address), routine, address);
}

std::string on_vector(model::Interrupt kind, const model::MachineSetup& machine, backend::Backend& backend) {
  const std::uint16_t vector = kind == model::Interrupt::nmi ? cpu::nmi_vector : cpu::irq_vector;
  if (backend.read(vector) != 0 || backend.read(vector + 1) != 0) return "";
  std::string cause = format("the {} vector at {} is $0000", name_of(kind), hex_address(vector));
  if (machine.cartridge) return cause;
  return format("{}: set it with `${:04x}.w = [handler]`{}", cause, vector,
                machine.system == model::System::c64 ? ", and bank the KERNAL out with `$01 = $35`" : "");
}

}  // namespace

std::string problem_with(const backend::CallRequest& request, const backend::CallResult& result,
                         const Describer& describer) {
  using End = backend::CallResult::End;
  const auto here = [&] { return hex_address(result.step.instruction.address); };
  switch (result.end) {
    case End::returned:
    case End::reached_stop:
    case End::broke_rule: break;
    case End::brk: return request.rules.brk == model::Call::Brk::fault ? format("hit BRK at {}", here()) : "";
    case End::too_many_cycles:
      return format("passed the timeout of {}, at {}", counted(request.cycle_limit, "cycle"), here());
    case End::too_many_instructions:
      return format("reached the timeout of {}, at {}", counted(request.rules.instruction_limit.value(), "instruction"),
                    here());
    case End::too_many_mocks:
      return format("passed the timeout of {} in a row, at {}", counted(backend::max_mocks_in_a_row, "mock"), here());
    case End::halted: return format("halted at {}, on {}", here(), describer.mnemonic(result.step));
    case End::undocumented:
      return format("hit an illegal instruction at {}: opcode ${:02X} is undocumented", here(),
                    result.step.instruction.bytes[0]);
    case End::jumped_to_itself: return format("loops for ever: {} jumps to itself", here());
    case End::no_caller:
      return request.stop_address ? format("returned at {} without reaching {}", here(),
                                           describer.code(*request.stop_address, request.stop_bank))
                                  : format("returned at {}, but `stop_on_rts` is false and there is no caller", here());
    case End::cancelled: return "was cancelled";
  }
  return "";
}

std::string problem_with(const backend::Violation& violation, const Describer& describer) {
  using Kind = model::Violation;
  const std::string_view did = violation.is_write ? "wrote to" : violation.is_fetch ? "ran code in" : "read from";
  const std::string place = describer.data(violation.address);
  switch (violation.kind) {
    case Kind::read_only: return format("{} read-only memory: {}", did, place);
    case Kind::outside_segments: return format("{} memory out of any segment: {}", did, place);
    case Kind::uninitialized: return format("{} uninitialized memory: {}", did, place);
    case Kind::unauthorized: return format("{} unauthorized memory: {}", did, place);
    case Kind::stack_wrap:
      return format("wrapped the stack with a {} at {}", violation.is_write ? "push" : "pull",
                    hex_address(violation.address));
    case Kind::unnamed_io: return format("{} I/O that the test does not name: {}", did, place);
    case Kind::outside_contract: return format("does not allow the write to {}", place);
  }
  return "";
}

std::string advice_on(const Mishap& mishap, const model::MachineSetup& machine, backend::Backend& backend) {
  std::optional<model::Interrupt> entered = mishap.call.handler;
  for (const backend::Step& open : mishap.open_calls) {
    if (open.interrupted_by) entered = open.interrupted_by;
  }
  if (std::string advice = entered ? on_vector(*entered, machine, backend) : ""; !advice.empty()) return advice;
  for (const backend::Step& open : mishap.open_calls) {
    const std::uint16_t callee = program::little_endian_word(open.instruction.bytes, 1);
    if (std::string advice = open.interrupted_by ? "" : on_absent_rom(callee, machine); !advice.empty()) return advice;
  }
  if (mishap.result.end != backend::CallResult::End::brk) return "";
  // RTS takes two of the three bytes that entering the handler pushed.
  if (mishap.call.handler && mishap.result.step.registers.s == static_cast<std::uint8_t>(mishap.entry.s - 1))
    return "the handler seems to have returned with RTS, where it needs RTI";
  return on_absent_rom(mishap.result.step.instruction.address, machine);
}

}  // namespace test65::run
