#include "run/call_problems.h"

#include "base/format.h"

namespace test65::run {

std::string problem_with(const backend::CallRequest& request, const backend::CallResult& result,
                         const Describer& describer) {
  using End = backend::CallResult::End;
  const auto here = [&] { return hex_address(result.step.instruction.address); };
  switch (result.end) {
    case End::returned:
    case End::reached_stop: break;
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
  // In the order of model::Violation.
  static constexpr std::array<std::string_view, model::violation_count> kinds = {
      "read-only memory", "memory out of any segment", "uninitialized memory", "unauthorized memory"};
  return format("{} {}: {}",
                violation.is_write   ? "wrote to"
                : violation.is_fetch ? "ran code in"
                                     : "read from",
                kinds[static_cast<std::size_t>(violation.kind)], describer.data(violation.address));
}

}  // namespace test65::run
