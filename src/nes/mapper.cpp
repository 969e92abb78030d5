#include "nes/mapper.h"

#include <algorithm>
#include <utility>

namespace test65::nes {
namespace {

constexpr std::uint16_t high_half = 0xC000;
constexpr std::uint16_t nina_register = 0x7FFD;

constexpr std::uint8_t mmc1_marker = 0x10;
constexpr std::uint8_t mmc1_mode_bits = 0x0C;
constexpr std::uint8_t mmc1_fixes_first = 0x08;
constexpr std::uint8_t mmc1_fixes_last = 0x0C;
constexpr unsigned mmc1_pages_in_reach = 32;

constexpr std::uint8_t mmc3_swaps = 0x40;

}  // namespace

std::optional<Mapper> Mapper::create(const Board& board, std::size_t rom_size) {
  Mapper mapper;
  mapper.page_count_ = static_cast<std::uint16_t>(std::min<std::size_t>(rom_size / page_size, 0xFFF0));
  const auto latch = [&](Kind kind, std::uint8_t mask, std::uint8_t shift = 0) {
    mapper.kind_ = kind;
    mapper.bank_mask_ = mask;
    mapper.bank_shift_ = shift;
    if (kind == Kind::whole) mapper.banks_[0] = static_cast<std::uint8_t>((mapper.page_count_ - 1) / 4);
  };
  switch (board.mapper) {
    case 0: mapper.last_register_ = 0; break;
    case 1:
      mapper.kind_ = Kind::mmc1;
      mapper.control_ = mmc1_fixes_last;
      break;
    case 2: latch(Kind::low_half, 0xFF); break;
    case 3: break;
    case 4:
      mapper.kind_ = Kind::mmc3;
      mapper.banks_ = {0, 1};
      break;
    case 7: latch(Kind::whole, 0x0F); break;
    case 30:
      latch(Kind::low_half, 0x1F);
      // On a board that can be flashed, writes below go to the flash chip.
      if (board.has_battery) mapper.first_register_ = high_half;
      break;
    case 34:
      latch(Kind::whole, 0xFF);
      // Two boards share this number.
      if (board.submapper == 1 || (board.submapper == 0 && board.has_several_tile_banks))
        mapper.first_register_ = mapper.last_register_ = nina_register;
      break;
    case 66: latch(Kind::whole, 0xF0, 4); break;
    default: return std::nullopt;
  }
  mapper.find_pages();
  return mapper;
}

bool Mapper::switches(std::uint16_t address) const {
  if (address < rom_start || kind_ == Kind::fixed || page_count_ <= std::max<std::size_t>(bank_size(), 2)) return false;
  return kind_ == Kind::whole || address < high_half;
}

std::size_t Mapper::bank_size() const {
  return kind_ == Kind::mmc3 ? 1 : kind_ == Kind::whole || kind_ == Kind::fixed ? 4 : 2;
}

std::uint16_t Mapper::usual_address(std::size_t page) const {
  const bool is_at_top = kind_ != Kind::whole && page_count_ - page <= 2;
  const std::size_t slot = is_at_top ? 4 - (page_count_ - page) : page % std::max<std::size_t>(bank_size(), 2);
  return static_cast<std::uint16_t>(rom_start + slot * page_size);
}

void Mapper::write(std::uint16_t address, std::uint8_t value) {
  if (kind_ == Kind::mmc1) {
    write_mmc1(address, value);
  } else if (kind_ != Kind::mmc3) {
    banks_[0] = static_cast<std::uint8_t>((value & bank_mask_) >> bank_shift_);
  } else if (slot_of(address) == 0 && address % 2 == 0) {
    control_ = value;
  } else if (slot_of(address) == 0 && (control_ & 7) >= 6) {
    banks_[control_ & 1] = value;
  }
  find_pages();
}

void Mapper::write_mmc1(std::uint16_t address, std::uint8_t value) {
  if ((value & 0x80) != 0) {
    shifted_ = mmc1_marker;
    control_ |= mmc1_fixes_last;
    return;
  }
  const bool is_fifth = (shifted_ & 1) != 0;
  shifted_ = static_cast<std::uint8_t>(shifted_ >> 1 | (value & 1) << 4);
  if (!is_fifth) return;
  const std::uint8_t bits = std::exchange(shifted_, mmc1_marker);
  if (slot_of(address) == 0) control_ = bits;
  if (slot_of(address) == 1) is_upper_half_ = (bits & 0x10) != 0;
  if (slot_of(address) == 3) banks_[0] = bits & 0x0F;
}

void Mapper::select(std::uint16_t address, std::size_t page) {
  const bool is_second_window = kind_ == Kind::mmc3 && slot_of(address) == 1;
  const std::size_t within_reach = kind_ == Kind::mmc1 ? page % mmc1_pages_in_reach : page;
  banks_[is_second_window ? 1 : 0] = static_cast<std::uint8_t>(within_reach / bank_size());
  is_upper_half_ = page >= mmc1_pages_in_reach;
  find_pages();
}

bool Mapper::show(std::uint16_t address, std::size_t page) {
  if (shows(address, page)) return true;
  // The mode changes only if it must. Mappers that have none ignore it.
  const std::uint8_t mode_bits = kind_ == Kind::mmc1 ? mmc1_mode_bits : mmc3_swaps;
  for (const int mode : std::array<int, 4>{control_, mmc1_fixes_last, mmc1_fixes_first, mmc3_swaps}) {
    Mapper changed = *this;
    changed.control_ = static_cast<std::uint8_t>((control_ & ~mode_bits) | (mode & mode_bits));
    changed.select(address, page);
    if (!changed.shows(address, page)) continue;
    *this = changed;
    return true;
  }
  return false;
}

void Mapper::find_pages() {
  // A bank's number wraps, since the ROM has no pins for its high bits. Dividing is slow, and seldom needed.
  const auto wrapped = [&](unsigned page) {
    return static_cast<std::uint16_t>(page < page_count_ ? page : page % page_count_);
  };
  const auto halves = [&](unsigned low, unsigned high) {
    pages_ = {wrapped(low), wrapped(low + 1), wrapped(high), wrapped(high + 1)};
  };
  const unsigned last_two = std::max<unsigned>(page_count_, 2) - 2;
  const unsigned bank = banks_[0];
  switch (kind_) {
    case Kind::fixed: halves(0, last_two); break;
    case Kind::low_half: halves(2 * bank, last_two); break;
    case Kind::whole: halves(4 * bank, 4 * bank + 2); break;
    case Kind::mmc1: {
      const unsigned first = is_upper_half_ && page_count_ > mmc1_pages_in_reach ? mmc1_pages_in_reach : 0;
      const unsigned mode = control_ & mmc1_mode_bits;
      if (mode == mmc1_fixes_last) {
        halves(first + 2 * bank, std::min(first + mmc1_pages_in_reach - 2, last_two));
      } else if (mode == mmc1_fixes_first) {
        halves(first, first + 2 * bank);
      } else {
        halves(first + 2 * (bank & ~1U), first + 2 * (bank | 1));
      }
      break;
    }
    case Kind::mmc3:
      pages_ = {wrapped(bank), wrapped(banks_[1]), wrapped(last_two), wrapped(last_two + 1)};
      if ((control_ & mmc3_swaps) != 0) std::swap(pages_[0], pages_[2]);
      break;
  }
}

}  // namespace test65::nes
