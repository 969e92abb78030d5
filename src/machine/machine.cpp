#include "machine/machine.h"

#include <algorithm>
#include <cassert>

namespace test65::machine {
namespace {

std::span<std::uint8_t, cpu::page_size> page_of(std::array<std::uint8_t, cpu::address_count>& bytes, std::size_t page) {
  return std::span(bytes).subspan(page * cpu::page_size).first<cpu::page_size>();
}

}  // namespace

Machine::Machine(const Hardware& hardware, const EngineSettings& engine)
    : state_(std::make_unique<cpu::State>(hardware.variant)), engine_(*state_, engine) {
  state_->handler = this;
  for (std::uint8_t& traps : state_->traps) traps |= cpu::trap::clean;
  if (hardware.board == Board::c64) map_ = make_c64_map(*state_);
  reset();
}

void Machine::load(std::uint16_t address, std::span<const std::uint8_t> bytes) {
  assert(address + bytes.size() <= cpu::address_count);
  for (std::size_t offset = 0; offset < bytes.size(); ++offset, ++address) {
    if (map_ && map_->keeps_register_at(address)) continue;
    const std::uint8_t byte = bytes[offset];
    std::unique_ptr<Page>& page = loaded_[address / cpu::page_size];
    if (!page) page = std::make_unique<Page>();
    (*page)[address % cpu::page_size] = byte;
    // The page need not become dirty, since it now agrees with what was loaded at this address.
    if ((state_->traps[address] & cpu::trap::code) != 0) write_ram(address, byte);
    state_->ram[address] = byte;
  }
}

void Machine::reset() {
  if (jit::Jit* jit = engine_.jit()) dirty_ |= jit->take_written_pages();
  for (std::size_t page = 0; page < cpu::page_count; ++page) {
    if (dirty_[page]) restore_page(page);
  }
  dirty_.reset();
  clear_traps();
  if (map_) map_->reset();
  state_->set_registers({});
  state_->cycles = 0;
}

void Machine::clear_traps() {
  for (const auto& [address, trap] : added_traps_) state_->traps[address] &= static_cast<std::uint8_t>(~trap);
  added_traps_.clear();
  observer_ = nullptr;
}

void Machine::restore_page(std::size_t page) {
  static constexpr Page zeros{};
  const Page& loaded = loaded_[page] ? *loaded_[page] : zeros;
  const auto ram = page_of(state_->ram, page);
  const auto traps = page_of(state_->traps, page);
  std::uint8_t any_traps = 0;
  for (std::uint8_t& trap : traps) any_traps |= trap |= cpu::trap::clean;
  for (std::size_t at = 0; at < cpu::page_size && (any_traps & cpu::trap::code) != 0; ++at) {
    if ((traps[at] & cpu::trap::code) != 0 && ram[at] != loaded[at]) {
      engine_.jit()->code_changed(static_cast<std::uint16_t>(page * cpu::page_size + at));
    }
  }
  std::ranges::copy(loaded, ram.begin());
}

void Machine::add_trap(std::uint16_t address, std::uint8_t trap) {
  if ((state_->traps[address] & trap) != 0) return;
  state_->traps[address] |= trap;
  added_traps_.emplace_back(address, trap);
  if (jit::Jit* jit = engine_.jit()) jit->traps_added(address, trap);
}

void Machine::set_pause(std::uint16_t address, bool pauses) {
  if (pauses) {
    add_trap(address, cpu::trap::pause);
  } else {
    state_->traps[address] &= static_cast<std::uint8_t>(~cpu::trap::pause);
  }
}

void Machine::watch_writes(std::uint16_t address) { add_trap(address, cpu::trap::write); }

jit::Statistics Machine::jit_statistics() const {
  return engine_.jit() != nullptr ? engine_.jit()->statistics() : jit::Statistics();
}

std::uint8_t Machine::trapped_read(std::uint16_t address, cpu::Purpose /*purpose*/) noexcept { return peek(address); }

bool Machine::trapped_write(std::uint16_t address, std::uint8_t value, cpu::Purpose purpose) noexcept {
  if (observer_ != nullptr && (state_->traps[address] & cpu::trap::write) != 0) {
    observer_->on_write(address, value, purpose);
  }
  return write(address, value);
}

/// True if compiled code must not go on.
bool Machine::write(std::uint16_t address, std::uint8_t value) {
  if (map_ && (state_->traps[address] & cpu::trap::write) != 0) {
    const MemoryMap::Written written = map_->write(address, value);
    if (written != MemoryMap::Written::not_taken) return written == MemoryMap::Written::switched_banks;
  }
  return write_ram(address, value);
}

bool Machine::write_ram(std::uint16_t address, std::uint8_t value) {
  const std::uint8_t traps = state_->traps[address];
  if ((traps & cpu::trap::clean) != 0) {
    dirty_.set(address / cpu::page_size);
    for (std::uint8_t& trap : page_of(state_->traps, address / cpu::page_size)) {
      trap &= static_cast<std::uint8_t>(~cpu::trap::clean);
    }
  }
  const bool changes_code = (traps & cpu::trap::code) != 0 && state_->ram[address] != value;
  state_->ram[address] = value;
  if (changes_code) engine_.jit()->code_changed(address);
  return changes_code;
}

}  // namespace test65::machine
