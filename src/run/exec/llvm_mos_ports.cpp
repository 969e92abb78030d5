#include "run/exec/llvm_mos_ports.h"

#include <algorithm>

namespace test65::run {
namespace {

enum Port : std::uint16_t {
  /// Four bytes. To read the first latches them all, and to write it starts them from zero.
  clock_port = LlvmMosPorts::first,
  input_port = 0xFFF5,
  input_end_port,
  abort_port,
  exit_port,
  output_port
};

constexpr unsigned standard_input = 0;
constexpr unsigned standard_output = 1;

/// Weighs the cost of a snapshot against that of stepping through a slice again.
constexpr std::uint64_t slice_cycles = 1 << 18;

}  // namespace

LlvmMosPorts::LlvmMosPorts(machine::Machine& machine) : machine_(machine) {
  machine.set_observer(this);
  for (std::uint16_t port = clock_port; port <= input_end_port; ++port) machine.watch(port, machine::watch::reads);
  for (const Port port : {clock_port, abort_port, exit_port, output_port}) machine.watch(port, machine::watch::writes);
}

cpu::Pause LlvmMosPorts::run(std::uint64_t limit) {
  if (access_is_ahead_) return cpu::Pause::step;
  const machine::Snapshot before = machine_.snapshot();
  is_running_fast_ = true;
  const cpu::Pause pause = machine_.run(std::min(limit, machine_.state().cycles + slice_cycles));
  is_running_fast_ = false;
  if (!access_is_ahead_) return pause;
  machine_.restore(before);
  return cpu::Pause::step;
}

bool LlvmMosPorts::note_access() {
  access_is_ahead_ = is_running_fast_;
  if (!is_running_fast_) machine_.add_pause(machine_.state().pc);
  return !is_running_fast_;
}

std::optional<std::uint8_t> LlvmMosPorts::on_read(std::uint16_t address, cpu::Purpose /*purpose*/) {
  if (!note_access()) return std::nullopt;
  if (address == input_port) {
    std::uint8_t byte = 0xFF;
    input_has_ended_ = streams_.read(standard_input, {&byte, 1}) != 1;
    return byte;
  }
  if (address == input_end_port) return input_has_ended_ ? 1 : 0;
  if (address == clock_port) latched_clock_ = static_cast<std::uint32_t>(machine_.state().cycles - clock_start_);
  const unsigned index = address - clock_port;
  if (index >= sizeof latched_clock_) return std::nullopt;
  return static_cast<std::uint8_t>(latched_clock_ >> 8 * index);
}

bool LlvmMosPorts::on_write(std::uint16_t address, std::uint8_t value, cpu::Purpose /*purpose*/) {
  if (!note_access()) return false;
  if (address == clock_port) clock_start_ = machine_.state().cycles;
  if (address == output_port) streams_.write(standard_output, {&value, 1});
  if (address == exit_port || address == abort_port) ending_ = {value, address == abort_port};
  return false;
}

}  // namespace test65::run
