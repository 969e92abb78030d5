#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "machine/memory_map.h"

namespace test65::machine {
namespace {

constexpr std::uint16_t direction_register = 0;
constexpr std::uint16_t port_register = 1;
constexpr std::uint16_t basic_start = 0xA000;
constexpr std::uint16_t io_start = 0xD000;
constexpr std::uint16_t kernal_start = 0xE000;
constexpr std::size_t rom_size = 0x2000;
constexpr std::size_t io_size = 0x1000;

constexpr unsigned loram = 1;
constexpr unsigned hiram = 2;
constexpr unsigned charen = 4;

struct Rom {
  std::vector<std::uint8_t> bytes;
  /// New bytes are a new bank, so that code compiled from the old ones no longer runs.
  cpu::BankId bank = 1;
};

/// The 6510's port registers live in RAM at $00 and $01, so reading them needs no trap.
class C64Map final : public MemoryMap {
 public:
  explicit C64Map(cpu::State& state) : state_(state) {
    state.make_banked(basic_start, rom_size, rom_size);
    state.make_banked(io_start, io_size, io_size);
    state.make_banked(kernal_start, rom_size, rom_size);
    state.first_plain_ram = port_register + 1;
    trap_writes(state, direction_register, port_register + 1);
    trap_writes(state, io_start, io_start + io_size);
  }

  void reset() override {
    state_.ram[direction_register] = 0x2F;
    state_.ram[port_register] = 0x37;
    restore({});
  }

  void load_rom(std::uint16_t address, std::span<const std::uint8_t> bytes) override {
    Rom& rom = address == basic_start ? basic_ : address == kernal_start ? kernal_ : characters_;
    std::vector<std::uint8_t> padded(bytes.begin(), bytes.end());
    padded.resize(rom.bytes.size());
    if (padded == rom.bytes) return;
    rom = {std::move(padded), static_cast<cpu::BankId>(rom.bank + 1)};
    mode_.reset();
    switch_banks();
  }

  std::vector<std::uint8_t> save() const override {
    return io_is_dirty_ ? std::vector(io_.begin(), io_.end()) : std::vector<std::uint8_t>();
  }

  void restore(std::span<const std::uint8_t> saved) override {
    if (std::exchange(io_is_dirty_, !saved.empty()) && saved.empty()) io_.fill(0);
    std::ranges::copy(saved, io_.begin());
    switch_banks();
  }

  Written write(std::uint16_t address, std::uint8_t value, bool /*is_modified*/) override {
    if (address <= port_register) {
      state_.ram[address] = value;
      return {true, switch_banks()};
    }
    if (state_.bank_at(address) != cpu::device_bank) return {};
    io_[address - io_start] = value;
    io_is_dirty_ = true;
    return {true};
  }

 private:
  bool switch_banks() {
    // A line set to input floats high.
    const unsigned mode = (state_.ram[port_register] | ~unsigned{state_.ram[direction_register]}) & 7;
    if (std::exchange(mode_, mode) == mode) return false;
    show_rom<rom_size>(basic_start, basic_, (mode & (loram | hiram)) == (loram | hiram));
    show_rom<rom_size>(kernal_start, kernal_, (mode & hiram) != 0);
    const bool has_chips = (mode & (loram | hiram)) != 0;
    if (has_chips && (mode & charen) != 0) {
      state_.map(io_start, io_size, io_.data(), cpu::device_bank);
    } else {
      show_rom<io_size>(io_start, characters_, has_chips);
    }
    return true;
  }

  /// A fixed size makes this a few stores.
  template <std::size_t size>
  void show_rom(std::uint16_t address, const Rom& rom, bool visible) {
    const std::uint8_t* bytes = visible ? rom.bytes.data() : &state_.ram[address];
    state_.map(address, size, bytes, visible ? rom.bank : cpu::ram_bank);
  }

  cpu::State& state_;
  Rom basic_{std::vector<std::uint8_t>(rom_size)};
  Rom kernal_{std::vector<std::uint8_t>(rom_size)};
  Rom characters_{std::vector<std::uint8_t>(io_size)};
  std::array<std::uint8_t, io_size> io_{};
  bool io_is_dirty_ = false;
  std::optional<unsigned> mode_;
};

}  // namespace

std::unique_ptr<MemoryMap> make_c64_map(cpu::State& state) { return std::make_unique<C64Map>(state); }

}  // namespace test65::machine
