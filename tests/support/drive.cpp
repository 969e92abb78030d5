#include "support/drive.h"

#include <algorithm>

#include "base/format.h"
#include "cpu/disassembler.h"

namespace test65::tests {
namespace {

std::string first_difference(std::string_view what, const std::vector<std::uint8_t>& expected,
                             const std::vector<std::uint8_t>& actual) {
  if (expected == actual) return "";
  const auto [wanted, found] = std::ranges::mismatch(expected, actual);
  return format("{} at {} is ${:02X}, not ${:02X}\n", what, hex_address(wanted - expected.begin()), *found, *wanted);
}

std::string describe(const Trail& trail) {
  return format("PC={} {} at cycle {}", hex_address(trail.registers.pc), cpu::describe(trail.registers), trail.cycles);
}

}  // namespace

void Drive::run_to(std::uint64_t limit) {
  while (machine_.state().cycles <= limit) {
    const cpu::Pause pause = driver_ == Driver::reference ? cpu::Pause::step : machine_.run(limit);
    if (pause == cpu::Pause::stuck) get_unstuck();
    if (pause == cpu::Pause::step) step();
  }
}

void Drive::step() {
  cpu::State& state = machine_.state();
  const std::uint16_t start = state.pc;
  const cpu::Op op = state.instruction_at(start).op;
  const bool is_tracked = (op == cpu::Op::jsr && static_cast<std::uint8_t>(state.s - 2) >= state.tracked_stack) ||
                          ((op == cpu::Op::rts || op == cpu::Op::rti) && state.s >= state.tracked_stack);
  const bool is_of_paused_kind = (state.pauses & cpu::pause_before::kinds_of(state.instruction_at(start))) != 0;
  if (is_tracked || is_of_paused_kind || (state.traps[start] & cpu::trap::pause) != 0) note(state.cycles << 16 | start);
  machine_.step();
  if ((cpu::halts(op) || (cpu::can_get_stuck(op) && state.pauses_when_stuck)) && state.pc == start) get_unstuck();
}

void Drive::get_unstuck() {
  cpu::State& state = machine_.state();
  note(~state.cycles);
  state.pc = static_cast<std::uint16_t>(state.pc + state.instruction_at(state.pc).length());
}

std::optional<std::uint8_t> Drive::on_read(std::uint16_t address, cpu::Purpose purpose) {
  // The fast engines take the trap for a fetch only where it comes with a pause, and with edges before it.
  const auto has = [&](int offset, std::uint8_t trap) {
    return (machine_.state().traps[static_cast<std::uint16_t>(address + offset)] & trap) != 0;
  };
  const bool traps_fetches = has(0, cpu::trap::pause) && has(-1, cpu::trap::edge) && has(-2, cpu::trap::edge);
  if (purpose == cpu::Purpose::fetch && !traps_fetches) return std::nullopt;
  note(~(address | static_cast<unsigned>(purpose) << 24));
  if (address % 4 == 1 && purpose != cpu::Purpose::fetch) return static_cast<std::uint8_t>(events_ >> 32);
  return std::nullopt;
}

bool Drive::on_write(std::uint16_t address, std::uint8_t value, cpu::Purpose purpose) {
  note(address | unsigned{value} << 16 | static_cast<unsigned>(purpose) << 24);
  return address % 4 != 3;
}

Trail Drive::trail() const {
  const cpu::State& state = machine_.state();
  Trail trail{state.registers(), state.cycles, events_, {state.ram.begin(), state.ram.end()}, {}};
  for (std::size_t address = 0; address < cpu::address_count; address += cpu::window_size) {
    const std::uint8_t* window = &state.visible(static_cast<std::uint16_t>(address));
    trail.visible.insert(trail.visible.end(), window, window + cpu::window_size);
  }
  if (state.opcode_counts != nullptr)
    trail.counts.assign(state.opcode_counts, state.opcode_counts + cpu::OpcodeTable().size());
  if (state.meter != nullptr) trail.measurements = machine_.take_measurements();
  return trail;
}

std::string difference(const Trail& expected, const Trail& actual) {
  std::string text =
      first_difference("RAM", expected.ram, actual.ram) + first_difference("memory", expected.visible, actual.visible);
  if (expected.registers != actual.registers || expected.cycles != actual.cycles) {
    text += format("ended with {}\n       not {}\n", describe(actual), describe(expected));
  }
  if (expected.counts != actual.counts) text += "the counts of instructions differ\n";
  if (expected.measurements != actual.measurements) text += "the measurements differ\n";
  if (expected.events != actual.events) text += "the pauses or watched accesses differ\n";
  return text;
}

}  // namespace test65::tests
