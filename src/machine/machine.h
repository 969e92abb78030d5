#pragma once

// A processor with its memory, which can go back to how it started at the cost of the pages that it wrote:
//
//   Machine machine({.variant = cpu::Variant::nmos}, {});
//   machine.load(0x1000, program);
//   machine.state().pc = 0x1000;
//   while (machine.run(limit) == cpu::Pause::step) machine.step();
//   machine.reset();

#include <memory>
#include <span>

#include "machine/engine.h"
#include "machine/memory_map.h"

namespace test65::machine {

enum class Board { plain_ram, c64 };

struct Hardware {
  cpu::Variant variant = cpu::Variant::nmos;
  Board board = Board::plain_ram;
};

/// Told of the program's accesses to watched addresses. PC and the cycle count are current only during `step`.
class Observer {
 public:
  virtual void on_write(std::uint16_t address, std::uint8_t value, cpu::Purpose purpose) = 0;

 protected:
  ~Observer() = default;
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

  /// For a board that has a ROM chip at that address.
  void load_rom(std::uint16_t address, std::span<const std::uint8_t> bytes) { map_->load_rom(address, bytes); }

  /// Restores memory, banks, registers and the cycle count, and drops all pauses and watches. Compiled code stays.
  void reset();
  /// Only drops the pauses and watches.
  void clear_traps();

  /// As the processor would, but unseen by the observer.
  std::uint8_t peek(std::uint16_t address) const { return state_->visible(address); }
  void poke(std::uint16_t address, std::uint8_t value) { write(address, value); }

  /// Whether `run` pauses before the instruction at an address.
  void set_pause(std::uint16_t address, bool pauses);

  /// The observer must outlive the watches, which end at `reset`.
  void set_observer(Observer* observer) { observer_ = observer; }
  void watch_writes(std::uint16_t address);

  /// Runs at full speed until `state().cycles` exceeds the limit, or the next instruction needs `step`.
  cpu::Pause run(std::uint64_t limit) { return engine_.run(limit); }
  const cpu::Instruction& step() { return cpu::step(*state_); }

  jit::Statistics jit_statistics() const;

 private:
  std::uint8_t trapped_read(std::uint16_t address, cpu::Purpose purpose) noexcept override;
  bool trapped_write(std::uint16_t address, std::uint8_t value, cpu::Purpose purpose) noexcept override;

  bool write(std::uint16_t address, std::uint8_t value);
  bool write_ram(std::uint16_t address, std::uint8_t value);
  void restore_page(std::size_t page);
  void add_trap(std::uint16_t address, std::uint8_t trap);

  using Page = std::array<std::uint8_t, cpu::page_size>;

  std::unique_ptr<cpu::State> state_;
  std::unique_ptr<MemoryMap> map_;
  Engine engine_;
  Observer* observer_ = nullptr;
  /// What was loaded; null for a page of zeros.
  std::array<std::unique_ptr<Page>, cpu::page_count> loaded_;
  cpu::PageSet dirty_;
  /// The traps that `reset` takes away again.
  std::vector<std::pair<std::uint16_t, std::uint8_t>> added_traps_;
};

}  // namespace test65::machine
