#include <sstream>

#include "base/format.h"
#include "judges.h"
#include "running.h"

namespace test65::gates {
namespace {

constexpr std::uint16_t start = 0xC000;
constexpr std::uint16_t mirror = 0x8000;
constexpr std::uint16_t done = 0xC66E;
constexpr std::uint64_t cycle_limit = 100'000;

void load_cartridge(machine::Machine& machine, const Path& path) {
  constexpr std::size_t header_size = 16;
  constexpr std::size_t bank_size = 0x4000;
  const Bytes file = read_bytes(path);
  if (file.size() < header_size + bank_size) throw FileError(format("`{}` is too short", path.string()));
  const auto bank = std::span(file).subspan(header_size, bank_size);
  load(machine, start, bank);
  load(machine, mirror, bank);
  machine.state().pc = start;
}

void expect_no_errors(const machine::Machine& machine) {
  constexpr std::uint16_t documented_result = 0x02;
  constexpr std::uint16_t undocumented_result = 0x03;
  expect_zero(machine, documented_result);
  expect_zero(machine, undocumented_result);
}

/// The end of a log line. Its CYC is the video chip's position within a scan line.
std::string logged_registers(const cpu::State& state) {
  constexpr unsigned dots_per_cycle = 3;
  constexpr unsigned dots_per_line = 341;
  const cpu::Registers registers = state.registers();
  return format("A:{:02X} X:{:02X} Y:{:02X} P:{:02X} SP:{:02X} CYC:{:3}", registers.a, registers.x, registers.y,
                registers.p, registers.s, state.cycles * dots_per_cycle % dots_per_line);
}

}  // namespace

void judge_nestest(machine::Machine& machine, std::span<const Path> files) {
  load_cartridge(machine, files.front());
  run_to(machine, done, cycle_limit);
  expect_no_errors(machine);
}

void judge_nestest_log(machine::Machine& machine, std::span<const Path> files) {
  load_cartridge(machine, files.front());
  const cpu::State& state = machine.state();
  std::istringstream log(read_text(files.back()));
  std::uint64_t lines = 0;
  for (std::string line; std::getline(log, line); ++lines) {
    if (lines > 0) machine.step_on_engine();
    const std::string registers = logged_registers(state);
    if (!line.starts_with(format("{:04X} ", state.pc)) || !line.ends_with(registers)) {
      fail(machine, format("line {} of the log is\n{}\nbut the processor has {}", lines + 1, line, registers));
    }
  }
  if (state.pc != done) fail(machine, "the log ends early");
  expect_no_errors(machine);
  std::fputs(format("{} lines match\n", lines).c_str(), stdout);
}

}  // namespace test65::gates
