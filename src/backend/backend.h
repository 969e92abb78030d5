#pragma once

// Where tests run. A back end holds one machine at a time, and knows nothing of statements or assertions.

#include <atomic>
#include <functional>
#include <optional>

#include "cpu/disassembler.h"
#include "cpu/interpreter.h"
#include "lanes/sweeper.h"
#include "model/patch.h"
#include "model/plan.h"

namespace test65::backend {

/// An instruction, with the processor as it was before it.
struct Step {
  cpu::Encoded instruction{};
  cpu::Registers registers{};
  std::uint64_t cycle = 0;
  /// It did not run then, since this came first.
  std::optional<model::Interrupt> interrupted_by{};
};

struct CallResult;

/// A call that is about to run an instruction.
class CallPoint {
 public:
  enum class Action : std::uint8_t { go_on, take_interrupt, give_up };

  virtual const Step& step() const = 0;

  /// Takes the contract's interrupt here, finishes the call, and passes its result to `rest`, which may go on using the
  /// back end. Then puts everything back as it was.
  virtual void try_interrupt(const std::function<void(const CallResult&)>& rest) = 0;

 protected:
  ~CallPoint() = default;
};

struct CallRequest {
  explicit CallRequest(const model::Call& call) : rules(call) {}

  /// How it ends. The addresses and banks below are what its own come to this time.
  const model::Call& rules;
  std::uint16_t target = 0;
  std::optional<std::uint16_t> stop_address{};
  model::Bank target_bank = rules.target_bank;
  model::Bank stop_bank = rules.stop_bank;
  std::uint64_t cycle_limit = cpu::no_cycle_limit;
  std::optional<std::vector<model::AddressRange>> allowed_writes{};
  /// If set, called before each instruction at which the contract's interrupt could come.
  std::function<CallPoint::Action(CallPoint&)> at_each_point{};
  /// Unless null, another thread may set it to cancel just this call.
  const std::atomic<bool>* is_unwanted = nullptr;
};

/// An access that the machine's rules forbid.
struct Violation {
  model::Violation kind = model::Violation::read_only;
  std::uint16_t address = 0;
  bool is_write = false;
  bool is_fetch = false;
  /// It ended the call.
  bool is_fault = false;
  /// These are known only if a recording saw the instruction.
  std::optional<Step> step{};
  std::vector<Step> open_calls{};
};

/// A test reports no more than this many.
constexpr std::size_t max_violations = 8;

/// A call is given up after this many mocks in a row, since they take no cycles.
constexpr std::size_t max_mocks_in_a_row = 65536;

/// Something that the processor did at a Step.
struct Event {
  enum class Kind : std::uint8_t { instruction, nmi, irq, mock };

  Kind kind = Kind::instruction;
  Step step{};
  /// Without fetches.
  std::span<const cpu::Access> accesses{};
  /// Where the machine's I/O was at the time.
  model::AddressRange io{};
  cpu::Registers after{};
};

/// What a back end is asked to tell while a test is traced, or a failed one runs again. Other tests never have one.
struct Recording {
  /// Each event that starts at or after this cycle is seen, which is slow.
  std::uint64_t first_seen_cycle = 0;
  std::function<void(const Event&)> on_event{};
  /// After the event that broke the rule.
  std::function<void(const Violation&)> on_violation{};

  /// Set to the JSRs and interrupts that had not returned when the last call ended, outermost first.
  std::vector<Step> open_calls{};
};

struct CallResult {
  enum class End : std::uint8_t {
    returned,
    reached_stop,
    brk,
    /// A limit was passed.
    too_many_cycles,
    too_many_instructions,
    too_many_mocks,
    halted,
    undocumented,
    jumped_to_itself,
    /// It returned without reaching its stop address, or to nowhere.
    no_caller,
    /// One of the violations is a fault. Unless that was seen, the machine may have run on past it.
    broke_rule,
    /// Its result is no longer wanted.
    cancelled,
  };

  End end = End::returned;
  /// The instruction that ended it or, past a limit, the next one. It may be left out if the call returned.
  Step step{};
  /// The first for each kind and address.
  std::vector<Violation> violations{};
  /// Known only after `watch_stack`.
  int stack_depth = 0;
  bool touched_listed_io = false;

  bool timed_out() const { return end >= End::too_many_cycles && end <= End::too_many_mocks; }
};

/// What the program did at a watched address.
struct Accesses {
  std::uint64_t reads = 0;
  std::uint64_t writes = 0;
  std::uint64_t arrivals = 0;
  /// As many as the watch asked for, oldest first.
  std::vector<std::uint8_t> first_writes{};
  std::vector<std::uint8_t> last_writes{};
  std::vector<cpu::Registers> first_arrivals{};
  /// Whether a FeedReads or Watch has named the address.
  bool is_named = false;
};

class Backend {
 public:
  virtual ~Backend() = default;

  /// A new machine, as `setup` describes it.
  virtual void start_fresh(const model::MachineSetup& setup) = 0;
  /// The machine as the last test left it, with the loads redone and the cycle count at zero.
  virtual void carry_over(const model::MachineSetup& setup) = 0;

  /// For the machines that start fresh from now on, in place of any earlier patches.
  virtual void patch(std::vector<model::Patch> patches) = 0;

  /// Lasts until the next test starts, and must outlive it.
  virtual void record(Recording& recording) = 0;

  /// These see memory as the processor does. A number is little-endian, has up to four bytes, and ends by $FFFF.
  virtual std::uint32_t read_number(std::uint16_t address, std::size_t size) = 0;
  virtual void write_number(std::uint16_t address, std::uint32_t number, std::size_t size) = 0;
  std::uint8_t read(std::uint16_t address) { return static_cast<std::uint8_t>(read_number(address, 1)); }

  virtual cpu::Variant variant() const = 0;
  virtual cpu::Registers registers() = 0;
  virtual void set_registers(const cpu::Registers& registers) = 0;
  /// A, X, Y or S, without the cost of packing the flags.
  virtual std::uint8_t byte_register(model::Register name) = 0;
  virtual void set_byte_register(model::Register name, std::uint8_t value) = 0;
  virtual std::uint64_t cycles() = 0;

  /// These last until the next test starts. See the statements of the same names.
  virtual void feed_reads(const model::FeedReads& feed, Bytes values) = 0;
  virtual void watch(const model::Watch& watch) = 0;
  virtual void count_instructions() = 0;
  virtual void watch_stack() = 0;
  virtual void interrupt_at(const model::InterruptAt& interrupt) = 0;
  virtual void interrupt_after(std::uint64_t cycle, model::Interrupt kind) = 0;
  /// `stand_in` is called with how often it was before, and may use this back end's memory and registers.
  virtual void mock(const model::Mock& mock, std::function<void(std::size_t)> stand_in) = 0;

  /// What it returns puts everything back as it is now, as often as it is called, with the cycle count that it is
  /// given.
  virtual std::function<void(std::uint64_t)> checkpoint() = 0;

  /// For running the sweep in SIMD lanes, from the machine as it is now. Null if that cannot be done.
  virtual std::unique_ptr<lanes::Sweeper> make_sweeper(const model::Sweep& sweep, lanes::Given given) = 0;

  virtual CallResult call(const CallRequest& request) = 0;
  /// If so, every call ends at once.
  virtual bool is_cancelled() const = 0;

  virtual const Accesses& accesses(std::uint16_t address, model::Bank bank) = 0;
  virtual std::uint8_t final_byte(std::uint16_t address) = 0;
  /// How often each opcode ran.
  virtual std::span<const std::uint64_t> opcode_counts() = 0;
};

}  // namespace test65::backend
