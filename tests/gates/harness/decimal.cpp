#include "judges.h"
#include "running.h"

namespace test65::gates {

void judge_decimal(machine::Machine& machine, std::span<const Path> files) {
  constexpr std::uint16_t start = 0x0200;
  constexpr std::uint16_t done = 0x024B;
  constexpr std::uint16_t error_byte = 0x000B;
  constexpr std::uint64_t cycle_limit = 100'000'000;
  load(machine, start, read_bytes(files.front()));
  machine.state().pc = start;
  run_to(machine, done, cycle_limit);
  expect_zero(machine, error_byte);
}

}  // namespace test65::gates
