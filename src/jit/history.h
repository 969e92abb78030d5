#pragma once

// What the JIT has learnt about a machine's memory. A trap is remembered long after it has gone, so it costs one
// recompilation however many short tests set and clear it. Traps on data writes are not, as they cover nearly all.

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "cpu/state.h"

namespace test65::jit {

/// Bits of History::marks.
namespace mark {
/// The byte may change unannounced, so as code it is read at run time.
constexpr std::uint8_t changes = 0x80;
/// Compiled code has written it through a pointer, so it cannot be held in a register across such a write.
constexpr std::uint8_t aliased = 0x04;
/// It has been the high byte of a pointer that was not near.
constexpr std::uint8_t far = 0x08;
/// The address has had this trap. A region may begin at a pause, but not run into one.
constexpr std::uint8_t read = cpu::trap::read;
constexpr std::uint8_t write = cpu::trap::write;
constexpr std::uint8_t pause = cpu::trap::pause;
constexpr std::uint8_t access_traps = read | write;
constexpr std::uint8_t owner_traps = access_traps | pause;
}  // namespace mark

template <typename List, typename Item>
bool contains(const List& list, const Item& item) {
  return std::ranges::find(list, item) != list.end();
}

constexpr std::uint16_t stack_start = 0x100;
constexpr std::size_t stack_page = 1;

/// How many bytes an entry of Assumptions::held stands for.
constexpr std::size_t held_span(std::uint16_t address) { return address == stack_start ? cpu::page_size : 1; }

/// Beyond this many, the further opcodes of an instruction that keeps changing are interpreted.
constexpr std::size_t max_opcodes_per_address = 6;

/// A pointer is near if it is in one of these pages. Whatever the index, it then reaches only RAM without read traps,
/// and does not wrap.
struct NearPages {
  bool contains(unsigned page) const { return page >= first && page < end; }

  unsigned first = 0;
  unsigned end = 0;
};

struct History {
  bool has(unsigned address, std::uint8_t marked) const { return (marks[address] & marked) != 0; }

  std::array<std::uint8_t, cpu::address_count> marks{};
  cpu::PageSet pages_with_read_traps;
  cpu::PageSet pages_with_write_traps;
  cpu::PageSet pages_with_data_write_traps;
  cpu::PageSet pages_with_code;
  /// Whether S has come too near to either end of its page for the guess that it does not wrap.
  bool stack_wraps = false;
  /// For each address whose opcode changes, those seen there.
  std::unordered_map<std::uint16_t, std::vector<std::uint8_t>> opcodes;

  /// Whether the byte that `address` shows must be read at run time.
  bool is_volatile(const cpu::State& state, std::uint16_t address) const {
    return has(address, mark::changes) && state.bank_at(address) == cpu::ram_bank;
  }

  /// The stretch of RAM without read traps at the bottom of memory. Checks often watch zero page and the stack, which
  /// pointers seldom reach.
  NearPages near_pages(const cpu::State& state) const {
    const unsigned first = pages_with_read_traps[0] || pages_with_read_traps[stack_page] ? stack_page + 1 : 0;
    unsigned end = first;
    while (end < cpu::page_count && !pages_with_read_traps[end] &&
           !state.is_banked(static_cast<std::uint16_t>(end * cpu::page_size))) {
      ++end;
    }
    return {first, std::max(first + 1, end) - 1};
  }

  bool knows_opcode(std::uint16_t address, std::uint8_t opcode) {
    return std::ranges::count(opcodes[address], opcode) > 0;
  }

  /// True if the opcode is new there, and there is room for it.
  bool learn_opcode(std::uint16_t address, std::uint8_t opcode) {
    std::vector<std::uint8_t>& seen = opcodes[address];
    if (seen.size() == max_opcodes_per_address || knows_opcode(address, opcode)) return false;
    seen.push_back(opcode);
    return true;
  }
};

/// What one region takes for granted.
struct Assumptions {
  /// Every byte of its instructions.
  std::vector<std::uint16_t> code;
  /// Windows that held these banks. The region checks them on entry.
  std::vector<std::pair<std::uint8_t, cpu::BankId>> banks;
  /// Where it reads or writes without looking for a trap.
  cpu::PageSet unchecked_reads;
  cpu::PageSet unchecked_writes;
  /// The pages among those that an indexed store can reach.
  cpu::PageSet indexed_writes;
  /// The single addresses among those writes, which may share a page with code.
  std::vector<std::uint16_t> written;
  /// Bytes that it keeps in registers across a write through a pointer. One on the stack stands for the whole page.
  std::vector<std::uint16_t> held;
  /// The high bytes of the pointers that it guesses to be near.
  std::vector<std::uint16_t> near_pointers;
};

}  // namespace test65::jit
