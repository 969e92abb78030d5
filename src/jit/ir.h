#pragma once

// What the translator hands to a host. A region is a list of blocks. Each is entered at its top with the 6502's
// registers in their slots, runs straight down, and may leave along an edge at any branch. Values are assigned once and
// belong to one block, so only slots cross an edge.

#include <array>
#include <cstdint>
#include <vector>

#include "cpu/state.h"

namespace test65::jit {

/// Bytes and words are zero-extended, so a byte may stand where a word is wanted.
enum class Type : std::uint8_t { none, bit, byte, word };

/// A constant, or the result of an operation.
class Value {
 public:
  constexpr Value() = default;
  static constexpr Value constant(unsigned number) { return Value(number & 0xFFFF); }
  static constexpr Value result_of(std::size_t operation) {
    return Value(static_cast<std::uint32_t>(operation) | result_mark);
  }

  constexpr bool is_constant() const { return bits_ < result_mark; }
  constexpr bool is(unsigned number) const { return bits_ == number; }
  constexpr unsigned number() const { return bits_; }
  constexpr std::size_t operation() const { return bits_ - result_mark; }
  constexpr bool operator==(const Value&) const = default;

 private:
  static constexpr std::uint32_t result_mark = 0x8000'0000;
  constexpr explicit Value(std::uint32_t bits) : bits_(bits) {}

  std::uint32_t bits_ = 0;
};

/// D is not among them: it is known throughout a region. I stays in the State.
enum class Slot : std::uint8_t { a, x, y, s, carry, overflow, nz };
constexpr std::size_t slot_count = 7;
using SlotValues = std::array<Value, slot_count>;
using SlotMask = std::uint8_t;
constexpr SlotMask all_slots = (1U << slot_count) - 1;
constexpr std::array<Type, slot_count> slot_types = {Type::byte, Type::byte, Type::byte, Type::byte,
                                                     Type::bit,  Type::bit,  Type::word};

enum class Code : std::uint8_t {
  slot,  // slot `number` at the top of the block
  add,
  sub,
  bit_and,
  bit_or,
  bit_xor,
  add_with_carry,        // left, right, carry
  subtract_with_borrow,  // left, right, carry (set for no borrow)
  rotate_left,           // value, carry
  rotate_right,          // value, carry
  carry_out,             // of one of those four, which it follows at once
  overflow_out,          // likewise
  any_set,               // whether value & `number` is not zero
  equals,                // whether value is `number`
  negate,
  select,  // condition, yes, no
  join,    // low, high
  low,
  high,
  index,        // word + byte, wrapping
  load,         // from the State, at index + `number`
  read_banked,  // from address index + `number`, through its window

  // The rest have effects.
  read_trapped,    // from RAM or, if `is_banked`, as read_banked; or from the trap handler
  store,           // index, value: into the State, at index + `number`
  write_trapped,   // index, value: into RAM or to the trap handler; leaves along the edge, if any, when that says so
  spend,           // one cycle if the bit is set
  spend_crossing,  // one cycle if the sum of two bytes carries
  count,           // adds one to element `number` of the array that the State points to at the given offset
  branch,          // along the edge if the bit is `number`
  jump,            // along the edge
};

constexpr bool has_effect(Code code) { return code >= Code::read_trapped; }

constexpr std::uint16_t no_edge = 0xFFFF;

struct Operation {
  Code code = Code::slot;
  Type type = Type::none;
  cpu::Purpose purpose = cpu::Purpose::data;
  /// Set by `remove_dead_code`. Hosts skip the others.
  bool live = false;
  std::uint16_t edge = no_edge;
  std::uint32_t number = 0;
  std::array<Value, 3> arguments{};
  bool is_banked = false;
};

/// Why compiled code returned.
enum class Exit : std::uint8_t {
  /// No region is linked at PC, or the cycle limit is near.
  dispatch,
  /// The region linked at PC was compiled for other banks.
  wrong_bank,
  step,
  stuck,
};

/// Where a region's code starts in its host's cache.
using CodeOffset = std::uint32_t;
constexpr CodeOffset no_code = 0;

struct Edge {
  enum class Kind : std::uint8_t {
    /// To a later block.
    forward,
    /// To this or an earlier block, unless the cycle limit is near.
    loop,
    /// To the region linked at `pc`, unless the cycle limit is near.
    link,
    /// To the start of `other_region`, which was compiled for the same place in other banks.
    chain,
    exit,
  };
  Kind kind = Kind::exit;
  Exit exit = Exit::dispatch;
  bool decimal = false;
  /// The slots that must be passed on.
  SlotMask needed = all_slots;
  std::uint16_t block = 0;
  /// Added to the cycle count. Blocks start with some cycles owed, so it can be negative.
  std::int32_t cycles = 0;
  CodeOffset other_region = no_code;
  Value pc{};
  SlotValues slots{};
};

struct Block {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

struct Region {
  std::vector<Operation> operations;
  std::vector<Edge> edges;
  std::vector<Block> blocks;
};

constexpr std::size_t max_region_instructions = 256;

/// Only loop and link edges look at the cycle count, and this many cycles can pass between two of them. Nearer than
/// that to its limit, a run is interpreted.
constexpr std::uint64_t unchecked_cycles = max_region_instructions * cpu::max_instruction_cycles;

/// Regions are linked by address and decimal flag.
constexpr std::size_t link_count = 2 * cpu::address_count;
constexpr std::uint32_t link_key(unsigned pc, bool decimal) { return pc | (decimal ? 0x10000U : 0); }

/// Calls `use` with each value that an operation needs, those of its edge included.
template <typename Use>
void for_each_use(const Region& region, const Operation& operation, Use use) {
  const auto unless_constant = [&](Value value) {
    if (!value.is_constant()) use(value);
  };
  for (const Value argument : operation.arguments) unless_constant(argument);
  if (operation.edge == no_edge) return;
  const Edge& edge = region.edges[operation.edge];
  unless_constant(edge.pc);
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    if ((edge.needed >> slot & 1) != 0) unless_constant(edge.slots[slot]);
  }
}

/// Marks the operations whose results or effects matter, and the slots that each forward edge must pass.
void remove_dead_code(Region& region);

}  // namespace test65::jit
