#pragma once

// Runs a machine on any engine in the same way, and records all that another engine must agree with.

#include <string>
#include <vector>

#include "machine/machine.h"

namespace test65::tests {

/// The reference has no fast engine at all: it steps each instruction.
enum class Driver { reference, engine };

struct Trail {
  cpu::Registers registers;
  std::uint64_t cycles = 0;
  /// A digest of each pause, tracked call, self-jump and watched access, in order.
  std::uint64_t events = 0;
  std::vector<std::uint8_t> ram;
  std::vector<std::uint8_t> visible{};
  std::vector<std::uint64_t> counts{};
  Measurements measurements{};
};

class Drive final : public machine::Observer {
 public:
  Drive(machine::Machine& machine, Driver driver) : machine_(machine), driver_(driver) { machine.set_observer(this); }

  /// A halt or self-jump is noted, and the program goes on after it.
  void run_to(std::uint64_t limit);

  Trail trail() const;

 private:
  void step();
  void get_unstuck();
  void note(std::uint64_t event) { events_ = (events_ ^ event) * 0x100000001B3; }
  std::optional<std::uint8_t> on_read(std::uint16_t address, cpu::Purpose purpose) override;
  bool on_write(std::uint16_t address, std::uint8_t value, cpu::Purpose purpose) override;

  machine::Machine& machine_;
  Driver driver_;
  std::uint64_t events_ = 1;
};

/// Empty if they agree.
std::string difference(const Trail& expected, const Trail& actual);

}  // namespace test65::tests
