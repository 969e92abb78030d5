// The part of the Jit that learns what has changed, and retires the regions that took it for granted.

#include <algorithm>
#include <cassert>

#include "jit/jit.h"

namespace test65::jit {
namespace {

/// Needless tests for traps waste, in about this many cycles, the time that it takes to compile an instruction twice:
/// without them, and with them again for the next test.
constexpr std::uint64_t cycles_to_repay_instruction = 50'000;

/// Looking at every trap takes a small part of the time that this many cycles do.
constexpr std::uint64_t first_trap_review = 4'000'000;

bool holds_code_at(const auto& region, std::uint16_t address) {
  return region.code_pages[address / cpu::page_size] && contains(region.assumptions.code, address);
}

}  // namespace

/// True if a mark was dropped, since its read or write trap has gone.
bool Jit::learn_traps() {
  std::uint8_t dropped = 0;
  for (std::size_t page = 0; page < cpu::page_count; ++page) {
    std::uint8_t any = 0;
    for (std::size_t address = page * cpu::page_size; address < (page + 1) * cpu::page_size; ++address) {
      std::uint8_t& marks = history_.marks[address];
      const std::uint8_t traps = state_.traps[address] & mark::owner_traps;
      dropped |= static_cast<std::uint8_t>(marks & mark::access_traps & ~traps);
      marks = static_cast<std::uint8_t>((marks & ~mark::access_traps) | traps);
      any |= traps;
    }
    history_.pages_with_read_traps[page] = (any & mark::read) != 0;
    history_.pages_with_write_traps[page] = (any & mark::write) != 0;
  }
  for (std::uint16_t address = 0; address < state_.first_plain_ram; ++address) history_.marks[address] |= mark::changes;
  data_write_traps_changed();
  return dropped != 0;
}

/// Each wait is twice the last, so a program that keeps losing traps is recompiled only a few times.
void Jit::forget_removed_traps() {
  const std::uint64_t waited = statistics_.cycles - traps_added_at_;
  if (waited < std::max(next_trap_review_, first_trap_review)) return;
  next_trap_review_ = 0;
  for (const auto& [key, region] : regions_) next_trap_review_ += cycles_to_repay_instruction * region.instructions;
  if (waited < next_trap_review_) return;
  next_trap_review_ = 2 * waited;
  may_have_stale_marks_ = false;
  if (learn_traps()) retire_all();
}

void Jit::learn_far_pointers() {
  const NearPages near = history_.near_pages(state_);
  retire_if([&](const Compiled& region) {
    bool is_wrong = false;
    for (const std::uint16_t high : region.assumptions.near_pointers) {
      if (near.contains(state_.ram[high])) continue;
      history_.marks[high] |= mark::far;
      is_wrong = true;
    }
    return is_wrong;
  });
}

void Jit::meet_changed_opcode() {
  const std::uint16_t pc = state_.pc;
  if (history_.learn_opcode(pc, state_.visible(pc))) retire_code_at(pc);
  if (history_.knows_opcode(pc, state_.visible(pc)) || --patience_ > 0) return;
  // What was learnt is about code that has gone, such as an earlier overlay.
  forget_code();
  for (std::uint8_t& marks : std::span(history_.marks).subspan(state_.first_plain_ram)) marks &= mark::owner_traps;
  patience_ = least_patience;
}

void Jit::forget_code() {
  for (const auto& [key, region] : regions_) {
    for (const std::uint16_t address : region.assumptions.code)
      state_.traps[address] &= static_cast<std::uint8_t>(~cpu::trap::code);
  }
  retire_all();
  history_.pages_with_code.reset();
  history_.opcodes.clear();
}

void Jit::code_changed(std::uint16_t address) {
  history_.marks[address] |= mark::changes;
  if ((state_.traps[address] & cpu::trap::code) == 0) return;
  state_.traps[address] ^= cpu::trap::code;
  retire_code_at(address);
}

void Jit::code_replaced(std::uint16_t address) {
  retire_if([&](const Compiled& region) {
    if (!holds_code_at(region, address)) return false;
    // The new code may run too briefly to be worth compiling.
    for (const std::uint16_t at : region.assumptions.code) heat_.arrivals[at] = 0;
    return true;
  });
}

bool Jit::held_byte_written(std::uint16_t address) {
  if (!is_running_) return false;
  if (address / cpu::page_size == stack_page) address = stack_start;
  for (std::uint8_t& marks : std::span(history_.marks).subspan(address, held_span(address))) marks |= mark::aliased;
  no_longer_held_.push_back(address);
  retire_if([&](const Compiled& region) { return contains(region.assumptions.held, address); });
  return true;
}

/// Not while compiled code runs, since not every access can leave a region that relies on the trap.
void Jit::release_held_bytes() {
  for (const std::uint16_t address : std::exchange(no_longer_held_, {})) {
    for (std::uint8_t& traps : std::span(state_.traps).subspan(address, held_span(address))) {
      traps &= static_cast<std::uint8_t>(~cpu::trap::held);
    }
  }
}

void Jit::traps_added(std::uint16_t address, std::uint8_t traps) {
  const std::size_t page = address / cpu::page_size;
  const auto added = static_cast<std::uint8_t>(traps & mark::owner_traps & ~history_.marks[address]);
  history_.marks[address] |= added;
  if ((traps & mark::access_traps) != 0) {
    traps_added_at_ = statistics_.cycles;
    next_trap_review_ = 0;
  }
  if ((traps & mark::pause) != 0) links_[link_key(address, false)] = links_[link_key(address, true)] = no_code;
  if ((added & cpu::trap::fetch) != 0 && history_.has(address, mark::pause)) retire_code_at(address);
  if ((added & mark::read) != 0) {
    history_.pages_with_read_traps.set(page);
    retire_if([&](const Compiled& region) { return region.assumptions.unchecked_reads[page]; });
  }
  if ((added & mark::write) != 0) {
    history_.pages_with_write_traps.set(page);
    retire_if([&](const Compiled& region) { return region.assumptions.unchecked_writes[page]; });
  }
}

void Jit::data_write_traps_changed() {
  cpu::PageSet& pages = history_.pages_with_data_write_traps;
  for (std::size_t page = 0; page < cpu::page_count; ++page) {
    std::uint8_t any = 0;
    for (std::size_t offset = 0; offset < cpu::page_size; ++offset) any |= state_.traps[page * cpu::page_size + offset];
    pages[page] = (any & cpu::trap::data_write) != 0;
  }
  if (pages.none()) return;
  const auto is_trapped = [&](std::uint16_t address) { return (state_.traps[address] & cpu::trap::data_write) != 0; };
  retire_if([&](const Compiled& region) {
    return (region.assumptions.indexed_writes & pages).any() ||
           std::ranges::any_of(region.assumptions.written, is_trapped);
  });
}

void Jit::check_indexed_writes() {
  assert(!has_run_);
  history_.pages_with_write_traps |= ~cpu::PageSet() << (stack_page + 1);
  retire_all();
  unchecked_writes_.clear();
}

void Jit::retire_code_at(std::uint16_t address) {
  retire_if([&](const Compiled& region) { return holds_code_at(region, address); });
}

void Jit::retire_all() {
  retire_if([](const Compiled&) { return true; });
  host_->clear();
}

}  // namespace test65::jit
