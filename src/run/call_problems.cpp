#include "run/call_problems.h"

#include <algorithm>

#include "base/format.h"
#include "run/c64_routines.h"

namespace test65::run {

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
      return request.stop_address
                 ? format("returned at {} without reaching {}", here(), describer.code(*request.stop_address))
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

std::string advice_on(const backend::CallResult& result, const model::MachineSetup& machine) {
  const std::uint16_t address = result.step.instruction.address;
  const std::string_view routine = c64_routine_at(address);
  const bool is_c64 = machine.system == model::System::c64;
  const auto holds_it = [&](const auto& image) { return image->holds(address); };
  const bool is_supplied = std::ranges::any_of(is_c64 ? machine.roms : machine.loads, holds_it);
  if (result.end != backend::CallResult::End::brk || routine.empty() || is_supplied) return "";
  return format("{} is {} in the C64's ROM, which is not loaded: add `mock(${:04x})` above the call",
                hex_address(address), routine, address);
}

}  // namespace test65::run
