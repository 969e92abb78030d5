#include "backend/sim/lane_start.h"

#include <algorithm>

namespace test65::backend {

lanes::Start start_for_lanes(const machine::Machine& machine, const Monitor& monitor, lanes::Given given) {
  namespace mark = lanes::mark;
  const cpu::State& state = machine.state();
  lanes::Start start{.given = std::move(given),
                     .variant = state.variant,
                     .registers = state.registers(),
                     .banks = state.banks,
                     .forbids_undocumented = monitor.rules().forbids_undocumented};
  for (std::size_t window = 0; window < cpu::window_count; ++window) {
    const auto first = static_cast<std::uint16_t>(window * cpu::window_size);
    const std::span marks = std::span(start.marks).subspan(first, cpu::window_size);
    std::copy_n(&state.visible(first), cpu::window_size, &start.bytes[first]);
    std::ranges::fill(marks, state.banks[window] == cpu::ram_bank ? 0 : mark::no_write);
  }
  for (std::size_t at = 0; at < cpu::address_count; ++at) {
    const std::uint8_t traps = state.traps[at] & (cpu::trap::read | cpu::trap::write | cpu::trap::pause);
    if (traps == 0) continue;
    const auto address = static_cast<std::uint16_t>(at);
    std::uint8_t& marks = start.marks[address];
    if ((traps & cpu::trap::pause) != 0) marks |= mark::no_arrival;
    if (monitor.only_awaits_write(address) && !machine.needs_writes_at(address) &&
        machine.home_of(address) == address) {
      marks |= mark::unwritten;
      continue;
    }
    if ((traps & cpu::trap::read) != 0) marks |= mark::no_read;
    if ((traps & cpu::trap::write) != 0) marks |= mark::no_write;
  }
  return start;
}

}  // namespace test65::backend
