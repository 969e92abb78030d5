#pragma once

// Where tests run. A back end holds one machine at a time, and knows nothing of statements or assertions.

#include <functional>
#include <limits>
#include <map>
#include <optional>

#include "cpu/disassembler.h"
#include "cpu/interpreter.h"
#include "model/plan.h"

namespace test65::backend {

/// An instruction, with the processor as it was before it.
struct Step {
  cpu::Encoded instruction{};
  cpu::Registers registers{};
};

/// What a back end is asked to note while a failed test runs again. Tests that pass never have one.
struct Recording {
  /// Each instruction that starts at or after this cycle is seen, which is slow.
  std::uint64_t first_seen_cycle = std::numeric_limits<std::uint64_t>::max();
  std::function<void(const Step&)> on_step{};
  std::optional<Step> last_seen{};

  /// For each address asked about, the last instruction seen to write it.
  std::map<std::uint16_t, std::optional<Step>> last_writes{};

  /// The JSRs that had not returned when the last call ended, outermost first.
  std::vector<Step> open_calls{};
};

struct CallRequest {
  std::uint16_t target = 0;
  std::optional<std::uint16_t> stop_address{};
  bool ends_at_closing_rts = true;
  std::uint64_t cycle_limit = cpu::no_cycle_limit;
};

struct CallResult {
  enum class End : std::uint8_t {
    returned,
    reached_stop,
    brk,
    /// The cycle limit was passed.
    timeout,
    halted,
    jumped_to_itself,
    /// The closing RTS ran, and pulled $0000.
    no_caller,
    /// Its result is no longer wanted.
    cancelled,
  };

  End end = End::returned;
  /// The instruction that ended it or, for a timeout, the next one.
  Step step{};
};

class Backend {
 public:
  virtual ~Backend() = default;

  /// A new machine, as `setup` describes it.
  virtual void start_fresh(const model::MachineSetup& setup) = 0;
  /// The machine as the last test left it, with the loads redone and the cycle count at zero.
  virtual void carry_over(const model::MachineSetup& setup) = 0;

  /// Lasts until the next test starts, and must outlive it.
  virtual void record(Recording& recording) = 0;

  /// These see memory as the processor does.
  virtual std::uint8_t read(std::uint16_t address) = 0;
  virtual void write(std::uint16_t address, std::uint8_t value) = 0;

  virtual cpu::Variant variant() const = 0;
  virtual cpu::Registers registers() = 0;
  virtual void set_registers(const cpu::Registers& registers) = 0;
  virtual std::uint64_t cycles() = 0;

  virtual CallResult call(const CallRequest& request) = 0;
};

}  // namespace test65::backend
