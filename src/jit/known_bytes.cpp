#include "jit/known_bytes.h"

#include <algorithm>

namespace test65::jit {
namespace {

/// Remembering more would only make the host spill them.
constexpr std::size_t max_known_bytes = 16;

}  // namespace

bool may_overlap(const Address& one, const Address& other) {
  if (one.last < other.offset || other.last < one.offset) return false;
  if (one.index != other.index) return true;
  // One register with different steps, such as neighbours on the stack.
  if (one.offset == other.offset) return one.step == other.step;
  return one.step != other.step;
}

const KnownByte* KnownBytes::find(const Address& address) const {
  const auto found = std::ranges::find(bytes, address, &KnownByte::address);
  return found != bytes.end() ? &*found : nullptr;
}

void KnownBytes::remember(KnownByte byte) {
  auto old = std::ranges::find(bytes, byte.address, &KnownByte::address);
  if (old != bytes.end()) {
    byte.is_pinned = byte.is_pinned || old->is_pinned;
  } else if (bytes.size() >= max_known_bytes) {
    old = std::ranges::find(bytes, false, &KnownByte::is_pinned);
  }
  if (old != bytes.end()) bytes.erase(old);
  bytes.push_back(byte);
}

void KnownBytes::note_write(const Address& address, const cpu::State& state, const History& history) {
  if (!address.is_unbounded()) {
    std::erase_if(bytes, [&](const KnownByte& byte) { return may_overlap(byte.address, address); });
    return;
  }
  std::erase_if(bytes, [&](const KnownByte& byte) { return !can_hold(byte.address, state, history); });
  for (KnownByte& byte : bytes) byte.is_exposed = byte.address != overflow_flag;
}

bool can_hold(const Address& address, const cpu::State& state, const History& history) {
  if (address == overflow_flag) return true;
  return (address.is_fixed() || address.is_on_stack()) && address.offset >= state.first_plain_ram &&
         !history.has(static_cast<unsigned>(address.offset), mark::aliased);
}

Value rely_on(const KnownByte& byte, Assumptions& assumptions) {
  const auto address = static_cast<std::uint16_t>(byte.address.is_on_stack() ? stack_start : byte.address.offset);
  if (byte.is_exposed && std::ranges::count(assumptions.held, address) == 0) assumptions.held.push_back(address);
  return byte.value;
}

}  // namespace test65::jit
