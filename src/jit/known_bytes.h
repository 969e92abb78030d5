#pragma once

// The bytes of memory whose values a path has already loaded or stored. Every store is still carried out, so any of
// them can be forgotten at any time.

#include <cstddef>
#include <optional>
#include <vector>

#include "jit/history.h"
#include "jit/ir.h"

namespace test65::jit {

/// The address `offset + index`, where `step` is first added to an index that is a byte. It is at most `last`.
struct Address {
  static constexpr Address fixed(std::int32_t address) { return {{}, 0, address, address}; }

  bool is_fixed() const { return index.is_constant(); }
  /// Through a pointer, so it could be nearly anywhere.
  bool is_unbounded() const { return last - offset >= static_cast<std::int32_t>(cpu::page_size); }
  bool is_on_stack() const { return offset >= stack_start && last < 2 * stack_start; }
  /// Where `offset` lies in the State.
  std::uint32_t field() const { return static_cast<std::uint32_t>(std::int32_t{offsetof(cpu::State, ram)} + offset); }
  bool operator==(const Address&) const = default;

  Value index{};
  std::uint8_t step = 0;
  std::int32_t offset = 0;
  std::int32_t last = 0;
};

/// V is kept like a byte of memory, at an address that no instruction can reach.
constexpr Address overflow_flag =
    Address::fixed(std::int32_t{offsetof(cpu::State, overflow)} - std::int32_t{offsetof(cpu::State, ram)});

constexpr Type type_at(const Address& address) { return address == overflow_flag ? Type::bit : Type::byte; }

bool may_overlap(const Address& one, const Address& other);

struct KnownByte {
  Address address;
  Value value;
  /// A write through a pointer has come since. Whoever uses the value must have the byte trapped as held.
  bool is_exposed = false;
  /// The loop around the path relies on it, so it is not dropped to make room.
  bool is_pinned = false;
};

class KnownBytes {
 public:
  const KnownByte* find(const Address& address) const;
  void remember(KnownByte byte);

  /// Forgets what a write could change. What a write through a pointer could change stays, as long as a trap would
  /// tell of that.
  void note_write(const Address& address, const cpu::State& state, const History& history);

  /// From the least recently used.
  std::vector<KnownByte> bytes;
};

/// Whether a write to the byte can be caught by a trap for held bytes, and is not expected.
bool can_hold(const Address& address, const cpu::State& state, const History& history);

/// The byte's value, for which the region may have to hold it.
Value rely_on(const KnownByte& byte, Assumptions& assumptions);

}  // namespace test65::jit
