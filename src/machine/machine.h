#pragma once

// A processor with its memory, which can go back to how it started at the cost of the lines that it wrote:
//
//   Machine machine({.variant = cpu::Variant::nmos}, {});
//   machine.load(0x1000, program);
//   machine.state().pc = 0x1000;
//   while (machine.run(limit) == cpu::Pause::step) machine.step();
//   machine.reset();

#include <memory>
#include <optional>
#include <span>

#include "cpu/meter.h"
#include "machine/engine.h"
#include "machine/memory_map.h"

namespace test65::machine {

enum class Board { plain_ram, c64, nes };

struct Hardware {
  cpu::Variant variant = cpu::Variant::nmos;
  Board board = Board::plain_ram;
  std::optional<Cartridge> cartridge{};
};

/// Told of the program's accesses to watched addresses. PC and the cycle count are current only during `step`.
class Observer {
 public:
  /// Comes before the read, so it can change the byte. A value that it returns is read in place of the byte.
  virtual std::optional<std::uint8_t> on_read(std::uint16_t address, cpu::Purpose purpose) = 0;
  /// False to leave memory as it was.
  virtual bool on_write(std::uint16_t address, std::uint8_t value, cpu::Purpose purpose) = 0;

 protected:
  ~Observer() = default;
};

/// Which accesses to an address are watched.
namespace watch {
/// Those of data, pointers and the stack.
constexpr std::uint8_t reads = cpu::trap::read;
/// Fetches too. An instruction with such a byte is stepped.
constexpr std::uint8_t all_reads = cpu::trap::fetch;
constexpr std::uint8_t writes = cpu::trap::write;
}  // namespace watch

using Page = std::array<std::uint8_t, cpu::page_size>;

/// A machine at some moment since its last reset. It holds only the pages that had been written.
struct Snapshot {
  /// 0 for the machine as it was loaded.
  std::uint64_t number = 0;
  cpu::Registers registers{};
  std::uint64_t cycles = 0;
  cpu::PageSet dirty{};
  std::vector<Page> pages{};
  /// Where each dirty page is among those.
  std::array<std::uint8_t, cpu::page_count> places{};
  std::vector<std::uint8_t> devices{};
  std::size_t toggled_traps = 0;
  std::vector<std::uint64_t> opcode_counts{};
};

class Machine final : private cpu::TrapHandler {
 public:
  Machine(const Hardware& hardware, const EngineSettings& engine);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine() = default;

  cpu::State& state() { return *state_; }
  const cpu::State& state() const { return *state_; }

  /// Puts bytes into RAM, whatever hides it, and into what `reset` goes back to.
  void load(std::uint16_t address, std::span<const std::uint8_t> bytes);

  /// Between tests, these change the program for good. The JIT does not take it for one that modifies itself.
  void reload(std::uint16_t address, std::uint8_t byte);
  void forget_code_at(std::uint16_t address);

  /// For a board that has a ROM chip at that address.
  void load_rom(std::uint16_t address, std::span<const std::uint8_t> bytes) { map_->load_rom(address, bytes); }

  /// Restores memory, banks, registers, the cycle count, pauses and watches. Compiled code stays.
  void reset();
  /// Only restores the pauses and watches.
  void restore_traps(std::size_t toggles_to_keep = 0);

  Snapshot snapshot();
  /// Going back to the same one again costs only the lines that were written since.
  void restore(const Snapshot& snapshot);

  /// As the processor would, but unseen by the observer.
  std::uint8_t peek(std::uint16_t address) const { return state_->visible(home_of(address)); }
  void poke(std::uint16_t address, std::uint8_t value) {
    if (address >= mirrors_end_ && (state_->traps[address] & cpu::trap::for_write(cpu::Purpose::stack)) == 0) {
      state_->ram[address] = value;
    } else {
      poke_trapped(address, value);
    }
  }

  /// The observer is told of an access through a mirror as one at its home.
  std::uint16_t home_of(std::uint16_t address) const noexcept override {
    return address < mirrors_end_ ? map_->home_of(address) : address;
  }

  /// Whether the board itself traps writes there.
  bool needs_writes_at(std::uint16_t address) const { return map_ && map_->traps_writes_at(address); }

  /// No address from here up is a mirror.
  std::uint16_t mirrors_end() const { return mirrors_end_; }

  /// For a board that has a cartridge.
  void show(std::uint16_t address, cpu::BankId bank);

  /// Makes `run` pause before the instruction at an address. False if it already did.
  bool add_pause(std::uint16_t address) { return add_traps(address, cpu::trap::pause); }
  void remove_pause(std::uint16_t address) { remove_traps(address, cpu::trap::pause); }

  void set_observer(Observer* observer) { observer_ = observer; }
  void watch(std::uint16_t address, std::uint8_t accesses);
  /// Until the next reset, even if the watch is a lasting one.
  void stop_watching(std::uint16_t address);
  /// Watches that outlast resets, with the accesses for each address. They add to earlier ones.
  void watch_always(std::span<const std::uint8_t, cpu::address_count> accesses);

  /// Watches the data writes to every address outside these ranges of [begin, end), until it is called again. No reset
  /// or snapshot changes that.
  void watch_data_writes_outside(std::span<const std::pair<std::uint32_t, std::uint32_t>> ranges);

  /// From now on. A reset clears them.
  std::span<const std::uint64_t> count_opcodes();
  /// From now on, over resets. It may be called once.
  void measure(Detail detail) { meter_ = std::make_unique<cpu::Meter>(*state_, detail); }
  /// What has been measured since the last call.
  Measurements take_measurements() { return meter_->take(); }

  /// Runs at full speed until `state().cycles` exceeds the limit, or the next instruction needs `step`.
  cpu::Pause run(std::uint64_t limit) { return engine_.run(limit); }
  const cpu::Instruction& step(std::vector<cpu::Access>* accesses = nullptr) { return cpu::step(*state_, accesses); }

  /// One instruction on the chosen engine if it can take it, and else as `step`. It is compiled afresh and alone, so
  /// this is slow, and only for checking the engines.
  void step_on_engine() {
    if (!engine_.run_one()) step();
  }

  jit::Statistics jit_statistics() const;

 private:
  std::uint8_t trapped_read(std::uint16_t address, cpu::Purpose purpose) noexcept override;
  bool trapped_write(std::uint16_t address, std::uint8_t value, cpu::Purpose purpose) noexcept override;

  bool write(std::uint16_t address, std::uint8_t value, bool is_modified);
  void poke_trapped(std::uint16_t address, std::uint8_t value);
  bool write_ram(std::uint16_t address, std::uint8_t value);
  void set_base(const Snapshot& snapshot);
  void restore_memory(const Snapshot& snapshot);
  void restore_lines(std::span<const std::uint16_t> starts, const Snapshot& snapshot);
  void report_changed_code(std::uint16_t start, const std::uint8_t* bytes);
  std::span<const std::uint16_t> take_unchecked_lines();
  void review_unchecked_lines(std::size_t count);
  void trap_written_lines();
  bool add_traps(std::uint16_t address, std::uint8_t traps);
  void remove_traps(std::uint16_t address, std::uint8_t traps);
  void toggle_traps(std::uint16_t address, std::uint8_t traps);

  std::unique_ptr<cpu::State> state_;
  std::unique_ptr<MemoryMap> map_;
  std::uint16_t mirrors_end_ = 0;
  Engine engine_;
  Observer* observer_ = nullptr;
  /// What was loaded; null for a page of zeros.
  std::array<std::unique_ptr<Page>, cpu::page_count> loaded_;
  /// The number of the snapshot that was last taken or restored, and its dirty pages.
  std::uint64_t base_ = 0;
  cpu::PageSet dirty_;
  std::uint64_t snapshots_taken_ = 0;
  /// The lines with no `clean` trap. Only they, and those that compiled code writes unchecked, differ from the base.
  jit::LineSet written_;
  std::uint64_t restores_of_base_ = 0;
  std::uint64_t next_review_ = 0;
  /// The JIT's count of cycles when the base was set.
  std::uint64_t compiled_cycles_at_base_ = 0;
  /// The traps that were added or removed since the last reset.
  std::vector<std::pair<std::uint16_t, std::uint8_t>> toggled_traps_;
  std::unique_ptr<cpu::Meter> meter_;
  std::vector<std::uint64_t> opcode_counts_;
};

}  // namespace test65::machine
