#include "jit/memory_access.h"

#include <algorithm>
#include <cstddef>

namespace test65::jit {
namespace {

/// Remembering more would only make the host spill them.
constexpr std::size_t max_known_bytes = 12;

constexpr unsigned ram_offset = offsetof(cpu::State, ram);
constexpr unsigned traps_offset = offsetof(cpu::State, traps);

cpu::PageSet pages_between(unsigned first, unsigned last) {
  return ~cpu::PageSet() >> (cpu::page_count - 1 - (last / cpu::page_size - first / cpu::page_size))
                                << first / cpu::page_size;
}

}  // namespace

MemoryAccess::Address MemoryAccess::split(Value address) const {
  if (address.is_constant()) return {{}, address.number(), address.number()};
  if (builder_.fits_byte(address)) return {address, 0, 0xFF};
  if (const Operation* pair = builder_.defined_by(address, Code::join); pair && pair->arguments[1].is_constant()) {
    const unsigned page = pair->arguments[1].number() << 8;
    return {pair->arguments[0], page, page + 0xFF};
  }
  if (const Operation* sum = builder_.defined_by(address, Code::index); sum && sum->arguments[0].is_constant()) {
    const unsigned base = sum->arguments[0].number();
    if (base + 0xFF < cpu::address_count) return {sum->arguments[1], base, base + 0xFF};
  }
  return {address, 0, cpu::address_count - 1};
}

bool MemoryAccess::may_overlap(const Address& one, const Address& other) const {
  if (one.last < other.offset || other.last < one.offset) return false;
  if (one.index == other.index) return one.offset == other.offset;
  // Different steps from one register, such as neighbours on the stack.
  const Displaced first = builder_.displaced(one.index);
  const Displaced second = builder_.displaced(other.index);
  return one.offset != other.offset || first.root != second.root || first.addend == second.addend;
}

void MemoryAccess::remember(const Address& address, Value value) {
  if (known_.size() == max_known_bytes) known_.erase(known_.begin());
  known_.push_back({address, value});
}

Value MemoryAccess::load(const Address& address) {
  if (const auto known = std::ranges::find(known_, address, &Known::address); known != known_.end())
    return known->value;
  const Value value = builder_.emit(
      {.code = Code::load, .type = Type::byte, .number = ram_offset + address.offset, .arguments = {address.index}});
  remember(address, value);
  return value;
}

Value MemoryAccess::fetch(std::uint16_t address) {
  if (history_.is_volatile(state_, address)) return load(split(Builder::word(address)));
  return Builder::byte(state_.visible(address));
}

Value MemoryAccess::read(Value address, cpu::Purpose purpose) {
  const Address at = split(address);
  const cpu::PageSet pages = pages_between(at.offset, at.last);
  const std::uint64_t windows = (2ULL << (at.last >> cpu::window_shift)) - (1ULL << (at.offset >> cpu::window_shift));
  const bool is_banked = (state_.banked_windows & windows) != 0;
  const bool may_trap =
      address.is_constant() ? history_.has(at.offset, mark::read) : (history_.pages_with_read_traps & pages).any();
  if (!may_trap) assumptions_.unchecked_reads |= pages;
  if (!may_trap && !is_banked) return load(at);
  return builder_.emit({.code = may_trap ? Code::read_trapped : Code::read_banked,
                        .type = Type::byte,
                        .purpose = purpose,
                        .number = at.offset,
                        .arguments = {at.index},
                        .is_banked = is_banked});
}

std::optional<Operation> MemoryAccess::write(Value address, Value value, cpu::Purpose purpose) {
  const Address at = split(address);
  const cpu::PageSet pages = pages_between(at.offset, at.last);
  const bool is_data = purpose != cpu::Purpose::stack;
  const cpu::PageSet trapped_pages = history_.pages_with_write_traps | history_.pages_with_code |
                                     (is_data ? history_.pages_with_data_write_traps : cpu::PageSet());
  // A single address needs no check for code: it is marked as changing, so no region will rely on it.
  const bool may_trap = address.is_constant() ? history_.has(at.offset, mark::write) ||
                                                    (is_data && (state_.traps[at.offset] & cpu::trap::data_write) != 0)
                                              : pages.all() || (trapped_pages & pages).any();
  if (may_trap) {
    // The handler may store anywhere, as it does for a mirror.
    forget();
    return Operation{Code::write_trapped, Type::none, purpose, false, no_edge, at.offset, {at.index, value}};
  }
  assumptions_.unchecked_writes |= pages;
  if (address.is_constant()) assumptions_.written.push_back(static_cast<std::uint16_t>(at.offset));
  if (!address.is_constant() && is_data) assumptions_.indexed_writes |= pages;
  builder_.emit({.code = Code::store, .number = ram_offset + at.offset, .arguments = {at.index, value}});
  std::erase_if(known_, [&](const Known& known) { return may_overlap(known.address, at); });
  remember(at, value);
  return std::nullopt;
}

Value MemoryAccess::holds_code(Value address) {
  const Address at = split(address);
  const Value traps = builder_.emit(
      {.code = Code::load, .type = Type::byte, .number = traps_offset + at.offset, .arguments = {at.index}});
  return builder_.any_set(traps, cpu::trap::code);
}

}  // namespace test65::jit
