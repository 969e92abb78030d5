#pragma once

// How an NES cartridge's registers choose what the processor sees of its ROM.

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace test65::nes {

/// Below this, RAM and the picture ports repeat.
constexpr std::uint16_t mirrors_end = 0x4000;
constexpr std::uint16_t rom_start = 0x8000;

/// Every mapper switches a multiple of this.
constexpr std::size_t page_size = 0x2000;

/// What a header says of the cartridge.
struct Board {
  unsigned mapper = 0;
  unsigned submapper = 0;
  bool has_battery = false;
  bool has_several_tile_banks = false;

  auto operator<=>(const Board&) const = default;
};

/// A plain value, as at power-on when new.
class Mapper {
 public:
  static constexpr std::string_view known = "0, 1, 2, 3, 4, 7, 30, 34 and 66";
  /// Of the ROM, from $8000 up.
  using Pages = std::array<std::uint16_t, 4>;

  /// Absent for a mapper that is not known.
  static std::optional<Mapper> create(const Board& board, std::size_t rom_size);

  const Pages& pages() const { return pages_; }
  bool shows(std::uint16_t address, std::size_t page) const { return pages_[slot_of(address)] == page; }

  bool has_register_at(std::uint16_t address) const { return address >= first_register_ && address <= last_register_; }
  /// Whether another page could come to be at that address.
  bool switches(std::uint16_t address) const;
  /// In pages.
  std::size_t bank_size() const;
  /// Where code in that page is most likely linked to run.
  std::uint16_t usual_address(std::size_t page) const;

  /// For an address that has a register.
  void write(std::uint16_t address, std::uint8_t value);
  /// Of the two writes of a read-modify-write, the old value comes first.
  bool takes_first_of_two_writes() const { return kind_ == Kind::mmc1; }

  /// Sets the registers as a program would to have that page there. False, with no change, if none could.
  bool show(std::uint16_t address, std::size_t page);

 private:
  enum class Kind : std::uint8_t { fixed, low_half, whole, mmc1, mmc3 };

  static std::size_t slot_of(std::uint16_t address) { return (address - rom_start) / page_size; }

  void write_mmc1(std::uint16_t address, std::uint8_t value);
  void select(std::uint16_t address, std::size_t page);
  void find_pages();

  Kind kind_ = Kind::fixed;
  std::uint16_t page_count_ = 0;
  std::uint16_t first_register_ = rom_start;
  std::uint16_t last_register_ = 0xFFFF;
  /// For a mapper with one register: which of its bits give the bank.
  std::uint8_t bank_mask_ = 0xFF;
  std::uint8_t bank_shift_ = 0;

  /// MMC3 has two.
  std::array<std::uint8_t, 2> banks_{};
  /// MMC1's control register, or MMC3's select register.
  std::uint8_t control_ = 0;
  /// MMC1's bits so far, above a marker that reaches bit 0 with the fourth.
  std::uint8_t shifted_ = 0x10;
  /// Which 256 KiB of a larger MMC1 cartridge.
  bool is_upper_half_ = true;
  Pages pages_{};
};

}  // namespace test65::nes
