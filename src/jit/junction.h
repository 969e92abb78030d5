#pragma once

// Where paths meet: what was known along each of them becomes what is known in the block that they lead to.

#include <span>

#include "jit/loop_bytes.h"
#include "jit/translating_core.h"

namespace test65::jit {

/// An edge to a block that has not begun yet, and what was known along it.
struct Arrival {
  std::size_t edge = 0;
  unsigned rarity = 0;
  SlotValues slots{};
  std::int32_t cycles = 0;
  std::vector<KnownByte> known{};
  Guesses guesses{};
  std::vector<Value> address_parts{};
};

/// The head of a loop whose edges back are still to come.
struct LoopHead {
  std::uint16_t block = 0;
  /// These have parameters, after those for the slots.
  std::vector<Address> changing{};
  std::vector<KnownByte> steady{};
};

class Junctions {
 public:
  Junctions(Region& region, TranslatingCore& cpu, Assumptions& assumptions)
      : region_(region), cpu_(cpu), assumptions_(assumptions) {}

  /// For the edge that is emitted next.
  Arrival arrival(unsigned rarity) const;

  /// Begins a block, and completes the edges to it.
  void meet(std::span<const Arrival> arrivals, std::uint8_t rarity);

  /// Ends the block, and begins the first of a loop. The steady bytes must be known.
  LoopHead begin_loop(const LoopBytes& bytes, std::uint8_t rarity);
  /// Makes a link into an edge back to the head, unless what the loop took to be steady is not.
  void close_loop(const LoopHead& head, Edge& link);

 private:
  Argument argument_for(std::span<const KnownByte> known, const Address& address);
  void pass(const LoopHead& head, Edge& edge);
  std::optional<KnownByte> meet_byte(std::span<const Arrival> arrivals, const KnownByte& byte, unsigned rarity);

  Region& region_;
  TranslatingCore& cpu_;
  Assumptions& assumptions_;
};

}  // namespace test65::jit
