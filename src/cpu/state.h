#pragma once

// All that an engine works on: registers, memory, and the traps by which its owner asks to be involved.

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>

#include "cpu/core.h"
#include "cpu/opcodes.h"

namespace test65::cpu {

constexpr std::size_t address_count = 0x10000;
constexpr std::size_t page_size = 0x100;
constexpr std::size_t page_count = address_count / page_size;
using PageSet = std::bitset<page_count>;

/// Banks are mapped in windows of 2 KiB.
constexpr unsigned window_shift = 11;
constexpr std::size_t window_size = std::size_t{1} << window_shift;
constexpr std::size_t window_count = address_count / window_size;

/// Names what a window shows. Any other id is a ROM bank, whose bytes never change.
using BankId = std::uint16_t;
constexpr BankId ram_bank = 0;
/// Bytes that can change without a write to this address in RAM, such as I/O. Code there is never compiled.
constexpr BankId device_bank = 0xFFFF;

/// Bits of State::traps.
namespace trap {
/// Reads go to the TrapHandler.
constexpr std::uint8_t read = 0x01;
/// Writes go to the TrapHandler.
constexpr std::uint8_t write = 0x02;
/// The same, since the page has not been written yet.
constexpr std::uint8_t clean = 0x04;
/// The same, since compiled code depends on the byte.
constexpr std::uint8_t code = 0x08;
/// The fast engines pause before an instruction that starts here.
constexpr std::uint8_t pause = 0x10;
/// The interpreter does the same, since the next three bytes reach another bank, $0000 or a trap on fetches.
constexpr std::uint8_t edge = 0x20;
/// The same as `write`, but not for pushes.
constexpr std::uint8_t data_write = 0x40;
/// Compiled code keeps the byte in a register, so its writes through pointers go to the TrapHandler.
constexpr std::uint8_t held = 0x80;

/// The fast engines take read traps only for data. With a pause as well, a byte is also trapped when it is fetched.
constexpr std::uint8_t fetch = read | pause;

constexpr std::uint8_t for_write(Purpose purpose) {
  return write | clean | code | (purpose != Purpose::stack ? data_write : 0);
}
}  // namespace trap

/// Bits of State::pauses: the kinds of instruction that the fast engines can be told to pause before.
namespace pause_before {
constexpr std::uint8_t undocumented = 0x01;
/// Those that can clear I.
constexpr std::uint8_t unmask = 0x02;
/// Those that set S without pushing or pulling.
constexpr std::uint8_t new_stack = 0x04;

constexpr std::uint8_t kinds_of(Instruction row) {
  return (row.documented ? 0 : undocumented) |
         (row.op == Op::cli || row.op == Op::plp || row.op == Op::rti ? unmask : 0) |
         (row.op == Op::txs || row.op == Op::tas || row.op == Op::las ? new_stack : 0);
}
}  // namespace pause_before

struct Access {
  std::uint16_t address = 0;
  std::uint8_t value = 0;
  Purpose purpose = Purpose::data;
  bool is_write = false;
};

class Meter;

class TrapHandler {
 public:
  virtual std::uint8_t trapped_read(std::uint16_t address, Purpose purpose) noexcept = 0;

  /// True if the write changed code or banks, so that compiled code must not go on.
  virtual bool trapped_write(std::uint16_t address, std::uint8_t value, Purpose purpose) noexcept = 0;

  /// The address whose byte a mirror shows. Any other is its own.
  virtual std::uint16_t home_of(std::uint16_t address) const noexcept { return address; }

 protected:
  ~TrapHandler() = default;
};

struct Registers {
  std::uint16_t pc = 0;
  std::uint8_t a = 0;
  std::uint8_t x = 0;
  std::uint8_t y = 0;
  std::uint8_t s = 0xFD;
  /// Bit 5 is always set and bit 4 clear.
  std::uint8_t p = flag::always_set | flag::interrupt_disable;

  bool operator==(const Registers&) const = default;
};

/// Why a fast engine gave control back.
enum class Pause : std::uint8_t {
  /// The cycle limit was passed.
  limit,
  /// The next instruction is for `step`: it has a pause trap, is BRK or a halt, or is a tracked call or return.
  step,
  /// The last instruction jumped to itself. It may also have passed the limit.
  stuck,
  /// Another engine may do better from here.
  handover,
};

/// No value of S reaches it.
constexpr std::uint16_t no_tracked_calls = 0x100;

/// `window` is an entry of State::windows.
inline const std::uint8_t& byte_in(std::uintptr_t window, std::size_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the bias saves masking the address.
  return *reinterpret_cast<const std::uint8_t*>(window + address);
}

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the busy fields come first, and RAM is aligned.
struct State {
  explicit State(Variant cpu_variant);
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() = default;

  Registers registers() const;
  void set_registers(const Registers& registers);

  /// Shows `bytes` in the windows from `address` on.
  void map(std::uint16_t address, std::size_t size, const std::uint8_t* bytes, BankId bank) {
    const std::size_t first = address >> window_shift;
    std::fill_n(&windows[first], size >> window_shift, reinterpret_cast<std::uintptr_t>(bytes) - address);
    std::fill_n(&banks[first], size >> window_shift, bank);
  }

  BankId bank_at(std::uint16_t address) const { return banks[address >> window_shift]; }

  /// Declares that `map` may be used on this range, in banks of `bank_size`.
  void make_banked(std::uint16_t address, std::size_t size, std::size_t bank_size);

  bool is_banked(std::uint16_t address) const { return (banked_windows >> (address >> window_shift) & 1) != 0; }

  /// What a read returns, with no trap taken.
  const std::uint8_t& visible(std::uint16_t address) const {
    return byte_in(windows[address >> window_shift], address);
  }

  const Instruction& instruction_at(std::uint16_t address) const { return opcode_table(variant)[visible(address)]; }

  bool counts_instructions() const { return meter != nullptr || opcode_counts != nullptr; }

  std::uint16_t pc = 0;
  std::uint16_t nz = 1;
  std::uint8_t a = 0;
  std::uint8_t x = 0;
  std::uint8_t y = 0;
  std::uint8_t s = 0;
  bool carry = false;
  bool overflow = false;
  bool decimal = false;
  bool interrupt_disable = false;
  /// The fast engines pause before a JSR that leaves S at or above this, and before an RTS or RTI that finds it there.
  std::uint16_t tracked_stack = no_tracked_calls;
  Variant variant;
  std::uint8_t pauses = 0;
  /// This is fixed before anything runs.
  bool pauses_when_stuck = true;
  /// RAM below this address holds a device's registers, which change without a write to them.
  std::uint8_t first_plain_ram = 0;
  /// Whether any address has a read trap.
  bool has_read_traps = false;
  std::uint64_t cycles = 0;
  TrapHandler* handler = nullptr;
  /// Unless null, how many instructions began with each opcode.
  std::uint64_t* opcode_counts = nullptr;
  /// Those of a Heat, for compiled code to add to.
  std::uint64_t* branch_counts = nullptr;
  /// Null unless the machine is measured. The rest are the Meter's, for compiled code to add to.
  Meter* meter = nullptr;
  std::uint64_t* call_cycles = nullptr;
  /// What compiled code adds to its clock to get the cycle count.
  std::uint64_t clock_start = 0;

  /// One bit for each window. Zero page and the stack are never banked.
  std::uint32_t banked_windows = 0;
  /// Where each window's bytes are, less its address.
  std::array<std::uintptr_t, window_count> windows{};
  std::array<BankId, window_count> banks{};

  /// For each value of S, the Meter's number for the call whose return address is on top of the stack then.
  std::array<std::uint16_t, page_size> open_calls{};

  /// For compiled code to look things up in. It is left untouched until then, which saves a run its pages.
  std::array<std::uint8_t, 0x8000> jit_tables;

  /// A write that is not trapped lands here, whatever the window shows.
  alignas(64) std::array<std::uint8_t, address_count> ram{};
  /// Hosts take a load for a recent store if the low bits of their addresses agree, as a byte's and its traps' would.
  std::array<std::uint8_t, 0x940> stagger{};
  std::array<std::uint8_t, address_count> traps{};
  /// All trapped, so that compiled code need not wrap the address of a write.
  std::array<std::uint8_t, page_size> traps_past_the_end{};

  /// The Meter's, which clears each as it hands it out. Behind a pointer, a loop would wait for its last count.
  std::array<std::uint64_t, 0x8000> meter_counters;
};

}  // namespace test65::cpu
