#include "run/diff/case_runner.h"

#include <utility>

#include "base/format.h"
#include "base/text.h"

namespace test65::run {
namespace {

using model::ProcessorState;
using model::Write;
using Outcome = model::ReplayResult::Outcome;

constexpr std::size_t max_instructions_shown = 100;
constexpr std::size_t max_writes_shown = 16;

/// Bits 4 and 5 of P are not flags.
constexpr std::uint8_t flag_bits = 0xCF;

std::string describe(std::span<const Write> writes) {
  std::vector<std::string> parts;
  for (const auto& [address, value] : writes.first(std::min(writes.size(), max_writes_shown)))
    parts.push_back(format("${:04X}=${:02X}", address, value));
  if (writes.size() > parts.size()) parts.emplace_back("...");
  return parts.empty() ? "none" : join(parts, " ");
}

std::uint8_t byte_in(const ProcessorState& state, std::uint16_t address, std::uint8_t otherwise) {
  const auto found = state.ram.find(address);
  return found == state.ram.end() ? otherwise : found->second;
}

/// Collects how an answer differs from the parts of another.
class Differences {
 public:
  Differences(const ProcessorState& initial, const model::Answer& answer) : initial_(initial), answer_(answer) {}

  void compare(const ProcessorState& wanted) {
    const ProcessorState& found = answer_.state;
    compare("PC", found.pc, wanted.pc, 4);
    compare("A", found.a, wanted.a);
    compare("X", found.x, wanted.x);
    compare("Y", found.y, wanted.y);
    compare("S", found.s, wanted.s);
    compare("P", found.p & flag_bits, wanted.p & flag_bits);
    for (const auto& [address, value] : found.ram)
      compare_byte(address, value, byte_in(wanted, address, byte_in(initial_, address, 0)));
    for (const auto& [address, value] : wanted.ram) {
      if (!found.ram.contains(address)) compare_byte(address, 0, value);
    }
  }

  void compare(std::optional<std::uint64_t> cycles, const std::optional<std::vector<Write>>& writes) {
    if (cycles && answer_.cycles != *cycles)
      list.push_back(format("it took {}, expected {}", counted(answer_.cycles, "cycle"), *cycles));
    if (writes && answer_.writes != writes)
      list.push_back(format("it wrote {}, expected {}", describe(answer_.writes.value()), describe(*writes)));
  }

  std::vector<std::string> list;

 private:
  void compare(std::string_view name, int found, int wanted, int digits = 2) {
    if (found != wanted)
      list.push_back(
          format("{} is {}, expected {}", name, hex_and_decimal(found, digits), hex_and_decimal(wanted, digits)));
  }

  void compare_byte(std::uint16_t address, int found, int wanted) {
    if (found != wanted) compare(hex_address(address), found, wanted);
  }

  const ProcessorState& initial_;
  const model::Answer& answer_;
};

}  // namespace

cpu::Registers registers_of(const ProcessorState& state) {
  return {state.pc, state.a, state.x, state.y, state.s, state.p};
}

CaseRunner::CaseRunner(cpu::Variant variant, const machine::EngineSettings& engine) : machine_({variant}, engine) {
  const std::vector<std::uint8_t> accesses(cpu::address_count, machine::watch::writes);
  machine_.watch_always(std::span(accesses).first<cpu::address_count>());
  machine_.set_observer(this);
}

bool CaseRunner::on_write(std::uint16_t address, std::uint8_t value, cpu::Purpose /*purpose*/) {
  writes_.emplace_back(address, value);
  return true;
}

model::Answer CaseRunner::run(const model::RecordedCase& recorded) {
  cpu::State& state = machine_.state();
  machine_.reset();
  for (const auto& [address, value] : recorded.initial.ram) machine_.poke(address, value);
  state.set_registers(registers_of(recorded.initial));
  instructions_.clear();
  has_halted_ = false;
  for (std::uint32_t step = 0; step < recorded.steps && !has_halted_; ++step) {
    if (step < max_instructions_shown) instructions_.push_back(cpu::encoded_at(state, state.pc));
    has_halted_ = cpu::halts(state.instruction_at(state.pc).op);
    machine_.step_on_engine();
  }
  const cpu::Registers last = state.registers();
  model::Answer answer{{last.pc, last.s, last.a, last.x, last.y, last.p, recorded.initial.ram},
                       state.cycles,
                       std::exchange(writes_, {})};
  answer.state.ram.insert(answer.writes->begin(), answer.writes->end());
  for (auto& [address, value] : answer.state.ram) value = machine_.peek(address);
  return answer;
}

model::ReplayResult CaseRunner::replay(const model::RecordedCase& recorded, const model::Allowance* allowance) {
  model::ReplayResult result{&recorded, recorded.answer ? Outcome::same : Outcome::better, run(recorded)};
  Differences differences(recorded.initial, result.answer);
  if (recorded.answer && has_halted_) {
    // Whether PC passes a halt, and in how many cycles, is a matter of convention.
    ProcessorState wanted = recorded.answer->state;
    if (wanted.pc == static_cast<std::uint16_t>(result.answer.state.pc + 1)) wanted.pc = result.answer.state.pc;
    differences.compare(wanted);
  } else if (recorded.answer) {
    differences.compare(recorded.answer->state);
    differences.compare(recorded.answer->cycles, recorded.answer->writes);
  }
  if (allowance != nullptr) {
    if (!differences.list.empty()) result.outcome = Outcome::allowed;
    differences.list.clear();
    if (allowance->state) differences.compare(*allowance->state);
    differences.compare(allowance->cycles, allowance->writes);
    for (std::string& difference : differences.list) difference += " by " + allowance->listed_in;
  }
  if (differences.list.empty()) return result;
  result.outcome = Outcome::error;
  result.differences = std::move(differences.list);
  for (const cpu::Encoded& instruction : instructions_) {
    result.disassembly.push_back(
        format("{}: {}", hex_address(instruction.address), cpu::disassemble(machine_.state().variant, instruction)));
  }
  return result;
}

}  // namespace test65::run
