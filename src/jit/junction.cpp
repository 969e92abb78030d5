#include "jit/junction.h"

#include <algorithm>

namespace test65::jit {
namespace {

const KnownByte* find(std::span<const KnownByte> known, const Address& address) {
  const auto found = std::ranges::find(known, address, &KnownByte::address);
  return found != known.end() ? &*found : nullptr;
}

}  // namespace

Arrival Junctions::arrival(unsigned rarity) const {
  return {region_.edges.size(), rarity, cpu_.slots(), cpu_.cycles, cpu_.memory.known.bytes, cpu_.memory.guesses,
          cpu_.address_parts};
}

Argument Junctions::argument_for(std::span<const KnownByte> known, const Address& address) {
  const KnownByte* byte = find(known, address);
  return byte != nullptr ? Argument{rely_on(*byte, assumptions_)} : Argument{.field = address.field()};
}

/// A byte stays known if the likeliest paths know it, since the others can load it.
std::optional<KnownByte> Junctions::meet_byte(std::span<const Arrival> arrivals, const KnownByte& byte,
                                              unsigned rarity) {
  KnownByte met = byte;
  bool differs = false;
  for (const Arrival& arrival : arrivals) {
    const KnownByte* other = find(arrival.known, byte.address);
    if (other == nullptr && arrival.rarity == rarity) return std::nullopt;
    differs = differs || other == nullptr || other->value != byte.value;
    met.is_exposed = met.is_exposed || (other != nullptr && other->is_exposed);
  }
  if (!differs) return met;
  if (!byte.address.is_fixed()) return std::nullopt;
  met.value = cpu_.parameter(type_at(byte.address));
  return met;
}

void Junctions::meet(std::span<const Arrival> arrivals, std::uint8_t rarity) {
  const Arrival& lead = *std::ranges::min_element(arrivals, {}, &Arrival::rarity);
  const auto block = static_cast<std::uint16_t>(region_.blocks.size());
  cpu_.begin_block(rarity);

  SlotValues slots = lead.slots;
  std::vector<std::size_t> passed_slots;
  // Each path may have worked out the same step from one value of S for itself.
  const Displaced s = cpu_.displaced(lead.slots[stack_slot]);
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    const auto agrees = [&](const Arrival& arrival) {
      return slot == stack_slot ? cpu_.displaced(arrival.slots[slot]) == s : arrival.slots[slot] == lead.slots[slot];
    };
    if (std::ranges::all_of(arrivals, agrees)) continue;
    const auto is_byte = [&](const Arrival& arrival) { return cpu_.fits_byte(arrival.slots[slot]); };
    const bool is_narrow = slot_types[slot] == Type::word && std::ranges::all_of(arrivals, is_byte);
    slots[slot] = cpu_.parameter(is_narrow ? Type::byte : slot_types[slot]);
    passed_slots.push_back(slot);
  }

  std::vector<Address> passed_bytes;
  cpu_.memory.known.bytes.clear();
  for (const KnownByte& byte : lead.known) {
    const std::optional<KnownByte> met = meet_byte(arrivals, byte, lead.rarity);
    if (met) cpu_.memory.known.bytes.push_back(*met);
    if (met && met->value != byte.value) passed_bytes.push_back(byte.address);
  }

  cpu_.memory.guesses = lead.guesses;
  cpu_.address_parts = lead.address_parts;
  for (const Arrival& arrival : arrivals) {
    Edge& edge = region_.edges[arrival.edge];
    edge.block = block;
    edge.cycles = arrival.cycles - lead.cycles;
    edge.first_argument = static_cast<std::uint16_t>(region_.arguments.size());
    for (const std::size_t slot : passed_slots) region_.arguments.push_back({arrival.slots[slot]});
    for (const Address& address : passed_bytes) {
      // The parameter is as exposed as any argument, so nothing is relied on until it is used.
      const KnownByte* byte = find(arrival.known, address);
      region_.arguments.push_back(byte != nullptr ? Argument{byte->value} : Argument{.field = address.field()});
    }
    cpu_.memory.guesses.intersect(arrival.guesses);
    std::erase_if(cpu_.address_parts, [&](Value part) { return std::ranges::count(arrival.address_parts, part) == 0; });
  }
  if (std::ranges::count(passed_slots, stack_slot) == 0) slots[stack_slot] = cpu_.add(s.root, Builder::byte(s.addend));
  cpu_.set_slots(slots);
  cpu_.cycles = lead.cycles;
}

void Junctions::pass(const LoopHead& head, Edge& edge) {
  edge.block = head.block;
  edge.first_argument = static_cast<std::uint16_t>(region_.arguments.size());
  for (const Value value : cpu_.slots()) region_.arguments.push_back({value});
  for (const Address& address : head.changing)
    region_.arguments.push_back(argument_for(cpu_.memory.known.bytes, address));
}

LoopHead Junctions::begin_loop(const LoopBytes& bytes, std::uint8_t rarity) {
  KnownBytes& known = cpu_.memory.known;
  LoopHead head{static_cast<std::uint16_t>(region_.blocks.size()), {overflow_flag}};
  for (const std::uint16_t address : bytes.changing) head.changing.push_back(Address::fixed(address));
  for (const std::uint16_t address : bytes.steady) {
    const KnownByte* byte = known.find(Address::fixed(address));
    head.steady.push_back({.address = byte->address, .value = rely_on(*byte, assumptions_), .is_pinned = true});
  }
  Edge entry{.kind = Edge::Kind::forward, .cycles = std::exchange(cpu_.cycles, 0)};
  pass(head, entry);
  cpu_.end_block(entry);

  cpu_.begin_block(rarity);
  cpu_.take_slots_as_parameters();
  known.bytes = head.steady;
  for (const Address& address : head.changing) {
    known.bytes.push_back({.address = address, .value = cpu_.parameter(type_at(address)), .is_pinned = true});
  }
  return head;
}

void Junctions::close_loop(const LoopHead& head, Edge& link) {
  for (const KnownByte& steady : head.steady) {
    const KnownByte* byte = cpu_.memory.known.find(steady.address);
    if (byte == nullptr || rely_on(*byte, assumptions_) != steady.value) return;
  }
  link.kind = Edge::Kind::loop;
  pass(head, link);
}

}  // namespace test65::jit
