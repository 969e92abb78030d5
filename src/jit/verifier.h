#pragma once

// Checks one run of compiled code by replaying it in the interpreter, from a copy of the State as it was before. The
// trap handler has effects that cannot be undone, so its calls are logged and the replay must make the same ones.

#include <memory>
#include <stdexcept>
#include <vector>

#include "cpu/state.h"

namespace test65::jit {

/// Compiled code and the interpreter disagree. The message shows the region and both states.
class Mismatch : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Verifier final {
 public:
  explicit Verifier(cpu::State& state);

  void before_run();
  /// Empty if they agree, else a line for each state and difference.
  std::string after_run();

 private:
  struct TrapCall {
    cpu::Access access;
    std::uint16_t home;
    /// What the handler left at the address.
    std::uint8_t in_ram = 0;
    std::uint8_t visible = 0;
  };

  /// Passes the compiled code's calls on, and logs them.
  struct Logger final : cpu::TrapHandler {
    std::uint8_t trapped_read(std::uint16_t address, cpu::Purpose purpose) noexcept override;
    bool trapped_write(std::uint16_t address, std::uint8_t value, cpu::Purpose purpose) noexcept override;

    cpu::State* state = nullptr;
    cpu::TrapHandler* handler = nullptr;
    std::vector<TrapCall> calls;
  };

  /// Takes every access of the replay.
  struct Replayer final : cpu::TrapHandler {
    std::uint8_t trapped_read(std::uint16_t address, cpu::Purpose purpose) noexcept override;
    bool trapped_write(std::uint16_t address, std::uint8_t value, cpu::Purpose purpose) noexcept override;

    Verifier* verifier = nullptr;
  };

  bool replay_trap(const cpu::Access& access);
  void replay();

  cpu::State& state_;
  std::unique_ptr<cpu::State> copy_;
  /// Copies of the windows that show devices.
  std::vector<std::uint8_t> devices_;
  Logger logger_;
  Replayer replayer_;
  std::size_t calls_replayed_ = 0;
  std::string differences_;
};

}  // namespace test65::jit
