#pragma once

// What llvm-mos's `sim` target expects of its simulator: a clock, the standard streams and two ways to end, as ports.
//
// The fast engines can neither stop at an access nor say in which cycle it came. So when one meets a port, the machine
// goes back and steps up to that instruction, and from then on pauses before it.

#include "machine/machine.h"
#include "run/exec/guest_files.h"

namespace test65::run {

class LlvmMosPorts final : private machine::Observer {
 public:
  static constexpr std::uint16_t first = 0xFFF0;
  static constexpr std::uint16_t last = 0xFFF9;

  struct Ending {
    std::uint8_t status = 0;
    bool is_abort = false;
  };

  explicit LlvmMosPorts(machine::Machine& machine);
  LlvmMosPorts(const LlvmMosPorts&) = delete;
  LlvmMosPorts& operator=(const LlvmMosPorts&) = delete;
  ~LlvmMosPorts() { machine_.set_observer(nullptr); }

  /// In place of Machine::run. It can return early, and never uses a port: that is left to Machine::step.
  cpu::Pause run(std::uint64_t limit);

  const std::optional<Ending>& ending() const { return ending_; }

 private:
  std::optional<std::uint8_t> on_read(std::uint16_t address, cpu::Purpose purpose) override;
  bool on_write(std::uint16_t address, std::uint8_t value, cpu::Purpose purpose) override;

  /// False if the access will be undone, and so must have no effect.
  bool note_access();

  machine::Machine& machine_;
  GuestFiles streams_{std::span<const Path>()};
  bool is_running_fast_ = false;
  /// A fast run met a port, and the steps have not reached it yet.
  bool access_is_ahead_ = false;
  std::uint64_t clock_start_ = 0;
  std::uint32_t latched_clock_ = 0;
  bool input_has_ended_ = false;
  std::optional<Ending> ending_;
};

}  // namespace test65::run
