#pragma once

// What the translator hands to a host. A region is a list of blocks. Each is entered at its top, runs straight down,
// and may leave along an edge at any branch. A value is assigned once, and can be used wherever every path has passed
// it. Where paths with different values meet, the block has a parameter, for which each edge has an argument.

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "cpu/state.h"

namespace test65::jit {

/// Bytes and words are zero-extended, so a byte may stand where a word is wanted. Of a bit's register, only the low
/// byte is defined.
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

/// What regions hand to each other in registers. D is known throughout a region, and I and V stay in the State.
enum class Slot : std::uint8_t { a, x, y, s, carry, nz };
constexpr std::size_t slot_count = 6;
constexpr std::size_t stack_slot = static_cast<std::size_t>(Slot::s);
using SlotValues = std::array<Value, slot_count>;
constexpr std::array<Type, slot_count> slot_types = {Type::byte, Type::byte, Type::byte,
                                                     Type::byte, Type::bit,  Type::word};

enum class Code : std::uint8_t {
  parameter,  // these come first in a block; those of block 0 are the slots
  add,
  sub,
  bit_and,
  bit_or,
  bit_xor,
  shift_left,  // a byte, by `number`
  shift_right,
  add_with_carry,        // left, right, carry
  subtract_with_borrow,  // left, right, carry (set for no borrow)
  rotate_left,           // value, carry
  rotate_right,          // value, carry
  carry_out,             // of one of those four, which it follows at once
  overflow_out,          // likewise
  any_set,               // whether value & `number` is not zero
  equals,                // whether value is `number`
  at_least,              // whether value is `number` or more
  negate,
  select,  // condition, yes, no
  page,    // byte * 256
  join,    // low byte + page
  low,     // of a word, or a bit as a byte
  high,
  index,        // word + byte, wrapping
  offset,       // word + word, without wrapping
  load,         // from the State, at index + `number`
  read_banked,  // from address index + `number`, through its window

  // The rest have effects.
  read_trapped,    // from RAM or, if `is_banked`, as read_banked; or from the trap handler
  store,           // index, value: a byte or bit into the State, at index + `number`
  store_word,      // the same for a word, which is a constant
  write_trapped,   // index, value: into RAM or to the trap handler; leaves along the edge, if any, when that says so
  spend,           // a byte's or bit's worth of cycles
  spend_crossing,  // word, byte: one cycle if their sum is on another page than the word
  count,           // field, byte: adds to the `number`th 8 bytes where that field points, or of the State if it is 0
  open_call,       // S, site: Meter::open_call without its count, `number` cycles after what the clock says
  branch,          // along the edge if the bit is `number`
  jump,            // along the edge
};

constexpr bool has_effect(Code code) { return code >= Code::read_trapped; }

constexpr std::uint16_t no_edge = 0xFFFF;

struct Operation {
  Code code = Code::parameter;
  Type type = Type::none;
  cpu::Purpose purpose = cpu::Purpose::data;
  /// Set by `simplify`. Hosts skip the others.
  bool live = false;
  std::uint16_t edge = no_edge;
  /// Those that send an access to the handler.
  std::uint8_t traps = 0;
  bool is_banked = false;
  /// A branch has looked at this sum, so it is worked out anyway and later sums may as well start from it.
  bool is_tested = false;
  std::uint32_t number = 0;
  /// An index that is a constant is zero.
  std::array<Value, 3> arguments{};
};

/// Why compiled code returned.
enum class Exit : std::uint8_t {
  /// No region is linked at PC, or the cycle limit is near.
  dispatch,
  /// The region linked at PC was compiled for other banks.
  wrong_bank,
  step,
  stuck,
  /// A guess was wrong: see guesses.h.
  far_pointer,
  stack_wraps,
};

/// Where a region's code starts in its host's cache.
using CodeOffset = std::uint32_t;
constexpr CodeOffset no_code = 0;

struct Edge {
  enum class Kind : std::uint8_t {
    /// To a later block.
    forward,
    /// To this or an earlier block or, if the cycle limit is near, out to `pc`.
    loop,
    /// To the region linked at `pc`, unless the cycle limit is near.
    link,
    /// To the start of `other_region`, which was compiled for the same place in other banks.
    chain,
    exit,
  };
  bool is_inner() const { return kind <= Kind::loop; }
  bool can_leave() const { return kind != Kind::forward; }

  Kind kind = Kind::exit;
  Exit exit = Exit::dispatch;
  bool decimal = false;
  /// Seldom taken, so no work should be done for it beforehand.
  bool is_unlikely = false;
  std::uint16_t block = 0;
  /// In Region::arguments.
  std::uint16_t first_argument = 0;
  /// Added to the cycle count. Blocks start with some cycles owed, so it can be negative.
  std::int32_t cycles = 0;
  CodeOffset other_region = no_code;
  Value pc{};
  SlotValues slots{};
  /// Added to `pc` and to the slot of S, so that the sums are worked out only on the way out.
  std::uint8_t pc_step = 0;
  std::uint8_t stack_step = 0;
};

struct Argument {
  Value value{};
  /// Unless zero, the argument is instead the byte at this offset in the State.
  std::uint32_t field = 0;
};

struct Block {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::uint16_t parameters = 0;
  /// How many unlikely turns it takes to get here. Some edge to the block comes from one that is no rarer.
  std::uint8_t rarity = 0;
};

struct Region {
  std::span<const Argument> arguments_of(const Edge& edge) const {
    return std::span(arguments).subspan(edge.first_argument, blocks[edge.block].parameters);
  }

  std::vector<Operation> operations;
  std::vector<Edge> edges;
  std::vector<Argument> arguments;
  std::vector<Block> blocks;
};

constexpr std::size_t max_region_instructions = 256;

/// Only loop and link edges look at the cycle count, and this many cycles can pass between two of them. Nearer than
/// that to its limit, a run is interpreted.
constexpr std::uint64_t unchecked_cycles = max_region_instructions * cpu::max_instruction_cycles;

/// Regions are linked by address and decimal flag.
constexpr std::size_t link_count = 2 * cpu::address_count;
constexpr std::uint32_t link_key(unsigned pc, bool decimal) { return pc | (decimal ? 0x10000U : 0); }

/// Calls `use` with the number of each operation whose result is among the values.
template <typename Use>
void for_each_result(std::span<const Value> values, Use use) {
  for (const Value value : values) {
    if (!value.is_constant()) use(value.operation());
  }
}

/// The same for what an edge needs in order to leave the region.
template <typename Use>
void for_each_leaving(const Edge& edge, Use use) {
  if (!edge.can_leave()) return;
  for_each_result({&edge.pc, 1}, use);
  for_each_result(edge.slots, use);
}

/// Calls `pass` with each live parameter that an edge has an argument for, and that argument.
template <typename Pass>
void for_each_argument(const Region& region, const Edge& edge, Pass pass) {
  if (!edge.is_inner()) return;
  std::size_t parameter = region.blocks[edge.block].begin;
  for (const Argument& argument : region.arguments_of(edge)) {
    if (region.operations[parameter].live) pass(parameter, argument);
    ++parameter;
  }
}

/// Replaces parameters that can have only one value, and marks the operations whose results or effects matter.
void simplify(Region& region);

}  // namespace test65::jit
