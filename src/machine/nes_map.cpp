#include <cstring>

#include "machine/memory_map.h"

namespace test65::machine {
namespace {

constexpr std::uint16_t ram_size = 0x800;
constexpr std::uint16_t picture_ports = 0x2000;
constexpr std::uint16_t picture_port_count = 8;
constexpr std::uint16_t unconnected = 0x4020;
constexpr std::uint16_t cartridge_ram = 0x6000;

/// Each mirror is trapped, so that whatever watches an address sees the accesses through its mirrors too.
class NesMap final : public MemoryMap {
 public:
  NesMap(cpu::State& state, const std::optional<Cartridge>& cartridge) : state_(state), cartridge_(cartridge) {
    state.make_banked(ram_size, picture_ports - ram_size, ram_size);
    for (std::uint16_t mirror = ram_size; mirror < picture_ports; mirror += ram_size)
      state.map(mirror, ram_size, state.ram.data(), cpu::device_bank);
    state.has_read_traps = true;
    trap_mirror(ram_size, picture_ports);
    trap_mirror(picture_ports + picture_port_count, nes::mirrors_end);
    trap_writes(state, unconnected, cartridge_ram);
    if (!cartridge) return;
    state.make_banked(nes::rom_start, cpu::address_count - nes::rom_start, nes::page_size);
    trap_writes(state, nes::rom_start, cpu::address_count);
    for (std::uint16_t address = cartridge_ram; address < nes::rom_start; ++address) {
      if (cartridge->mapper.has_register_at(address)) trap_writes(state, address, address + 1U);
    }
  }

  std::uint16_t home_of(std::uint16_t address) const override {
    if (address >= nes::mirrors_end) return address;
    return address < picture_ports ? address % ram_size : picture_ports + address % picture_port_count;
  }

  void reset() override {
    if (cartridge_) mapper_ = cartridge_->mapper;
    switch_banks();
  }

  std::vector<std::uint8_t> save() const override {
    std::vector<std::uint8_t> saved(sizeof mapper_);
    std::memcpy(saved.data(), &mapper_, sizeof mapper_);
    return saved;
  }

  void restore(std::span<const std::uint8_t> saved) override {
    std::memcpy(static_cast<void*>(&mapper_), saved.data(), sizeof mapper_);
    switch_banks();
  }

  Written write(std::uint16_t address, std::uint8_t value, bool is_modified) override {
    if (!cartridge_ || !mapper_.has_register_at(address)) {
      return {address < nes::rom_start ? address >= unconnected && address < cartridge_ram : cartridge_.has_value()};
    }
    mapper_.write(address, is_modified && mapper_.takes_first_of_two_writes() ? state_.visible(address) : value);
    return {address >= nes::rom_start, switch_banks()};
  }

  void show(std::uint16_t address, cpu::BankId bank) override {
    mapper_.show(address, bank - 1U);
    switch_banks();
  }

 private:
  void trap_mirror(std::size_t begin, std::size_t end) {
    trap_writes(state_, begin, end);
    add_traps(state_, begin, end, cpu::trap::fetch);
    add_traps(state_, begin + 1 - cpu::max_instruction_length, begin, cpu::trap::edge);
  }

  bool switch_banks() {
    if (!cartridge_) return false;
    bool has_switched = false;
#pragma GCC unroll 4
    for (std::size_t slot = 0; slot < mapper_.pages().size(); ++slot) {
      const auto address = static_cast<std::uint16_t>(nes::rom_start + slot * nes::page_size);
      const std::size_t page = mapper_.pages()[slot];
      const auto bank = static_cast<cpu::BankId>(page + 1);
      if (state_.bank_at(address) == bank) continue;
      state_.map(address, nes::page_size, &cartridge_->rom[page * nes::page_size], bank);
      has_switched = true;
    }
    return has_switched;
  }

  cpu::State& state_;
  std::optional<Cartridge> cartridge_;
  nes::Mapper mapper_;
};

}  // namespace

std::unique_ptr<MemoryMap> make_nes_map(cpu::State& state, const std::optional<Cartridge>& cartridge) {
  return std::make_unique<NesMap>(state, cartridge);
}

}  // namespace test65::machine
