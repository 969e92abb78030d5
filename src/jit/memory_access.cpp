#include "jit/memory_access.h"

#include <algorithm>
#include <cstddef>

namespace test65::jit {
namespace {

constexpr std::uint32_t ram_offset = offsetof(cpu::State, ram);
constexpr std::uint32_t traps_offset = offsetof(cpu::State, traps);
constexpr std::int32_t last_address = cpu::address_count - 1;

cpu::PageSet pages_of(const Address& address) {
  const std::size_t first = static_cast<std::size_t>(address.offset) / cpu::page_size;
  const std::size_t last = static_cast<std::size_t>(address.last) / cpu::page_size;
  return ~cpu::PageSet() >> (cpu::page_count - 1 - (last - first)) << first;
}

std::int32_t signed_number(Value constant) { return static_cast<std::int32_t>(constant.number()); }

}  // namespace

Address MemoryAccess::in_page(Value byte, unsigned start) const {
  const Displaced index = builder_.displaced(byte);
  const auto offset = static_cast<std::int32_t>(start);
  return {index.root, static_cast<std::uint8_t>(index.addend), offset, offset + 0xFF};
}

Value MemoryAccess::base_of(Value address) const {
  const Operation* sum = builder_.defined_by(address, Code::index);
  return sum != nullptr ? sum->arguments[0] : address;
}

/// A write need not wrap, since it would meet a trap first.
Address MemoryAccess::split(Value address, bool is_write) {
  if (address.is_constant()) return Address::fixed(signed_number(address));
  if (builder_.fits_byte(address)) return in_page(address, 0);
  if (const Operation* pair = builder_.defined_by(address, Code::join); pair && pair->arguments[1].is_constant()) {
    return in_page(pair->arguments[0], pair->arguments[1].number());
  }
  const Operation* sum = builder_.defined_by(address, Code::index);
  const Value base = base_of(address);
  const Value distance = sum != nullptr ? sum->arguments[1] : Value();
  if (base.is_constant() && base.number() + 0xFF < cpu::address_count) return in_page(distance, base.number());
  const bool is_near = !is_write && guesses.is_near(builder_.high(base));
  if (!is_write && !is_near) return {address, 0, 0, last_address};
  const std::int32_t last = is_near ? static_cast<std::int32_t>(near_pages.end << 8 | 0xFF) : last_address;
  if (distance.is_constant()) return {base, 0, signed_number(distance), last};
  return {builder_.offset(base, distance), 0, 0, last};
}

/// `start` is where the State has address zero of what is accessed.
Operation MemoryAccess::access(Code code, const Address& address, std::uint32_t start) {
  Operation operation{.code = code, .number = start + static_cast<std::uint32_t>(address.offset)};
  const std::optional<int> distance =
      address.is_on_stack() ? guesses.stack_distance(builder_, {address.index, address.step}) : std::nullopt;
  operation.number += static_cast<std::uint32_t>(distance.value_or(0));
  const bool is_stepped = !distance && address.step != 0;
  operation.arguments[0] = is_stepped ? builder_.add(address.index, Builder::byte(address.step)) : address.index;
  return operation;
}

/// The handler may change a byte whenever it is read.
void MemoryAccess::remember(const KnownByte& byte) {
  const bool is_port = byte.address.is_fixed() && byte.address != overflow_flag &&
                       history_.has(static_cast<unsigned>(byte.address.offset), mark::read);
  if (!is_port) known.remember(byte);
}

Value MemoryAccess::load(const Address& address) {
  if (const KnownByte* stored = deferred ? deferred->find(address) : nullptr) return stored->value;
  if (const KnownByte* byte = known.find(address)) {
    const Value value = rely_on(*byte, assumptions_);
    known.remember(*byte);
    return value;
  }
  Operation operation = access(Code::load, address, ram_offset);
  operation.type = type_at(address);
  if (address.is_on_stack()) operation.purpose = cpu::Purpose::stack;
  const Value value = builder_.emit(operation);
  remember({address, value});
  return value;
}

std::optional<Value> MemoryAccess::reload_as_word(Value low, Value high) {
  const Operation* first = builder_.defined_by(low, Code::load);
  const Operation* second = builder_.defined_by(high, Code::load);
  // Only the addition that steps S lies between the two.
  if (first == nullptr || second == nullptr || high.operation() + 1 != builder_.size() ||
      high.operation() - low.operation() > 2 || first->purpose != cpu::Purpose::stack ||
      has_effect(builder_.operation_of(Value::result_of(high.operation() - 1)).code) ||
      first->arguments[0].is_constant() || first->arguments != second->arguments ||
      first->number + 1 != second->number) {
    return std::nullopt;
  }
  Operation both = *first;
  both.type = Type::word;
  return builder_.emit(both);
}

/// A return address is stored whole, since that is how it will be loaded.
bool MemoryAccess::widen_last_store(const Operation& store) {
  if (last_push_.is_constant()) return false;
  for (std::size_t at = last_push_.operation() + 1; at < builder_.size(); ++at) {
    const Code code = builder_.operation_of(Value::result_of(at)).code;
    if (code != Code::add && code != Code::join) return false;
  }
  Operation& above = builder_.operation_of(std::exchange(last_push_, {}));
  if (above.arguments[0] != store.arguments[0] || above.number != store.number + 1) return false;
  above.code = Code::store_word;
  above.number = store.number;
  above.arguments[1] = builder_.join(store.arguments[1], above.arguments[1]);
  return true;
}

void MemoryAccess::store(const Address& address, Value value) {
  if (deferred) {
    deferred->remember({.address = address, .value = value, .is_pinned = true});
    return;
  }
  Operation operation = access(Code::store, address, ram_offset);
  operation.arguments[1] = value;
  if (address.is_fixed() || !address.is_on_stack() || !value.is_constant()) {
    builder_.emit(operation);
  } else if (!widen_last_store(operation)) {
    last_push_ = builder_.emit(operation);
  }
  const KnownByte* old = known.find(address);
  const bool is_pinned = old != nullptr && old->is_pinned;
  known.note_write(address, state_, history_);
  remember({.address = address, .value = value, .is_pinned = is_pinned});
}

Value MemoryAccess::fetch(std::uint16_t address) {
  if (history_.is_volatile(state_, address)) return load(Address::fixed(address));
  return Builder::byte(state_.visible(address));
}

bool MemoryAccess::reads_plainly(std::uint16_t address) const {
  return !history_.has(address, mark::read) && !state_.is_banked(address);
}

/// A single address needs no check for code: it is marked as changing, so no region will rely on it.
bool MemoryAccess::writes_plainly(std::uint16_t address, cpu::Purpose purpose) const {
  return !history_.has(address, mark::write) &&
         (purpose == cpu::Purpose::stack || (state_.traps[address] & cpu::trap::data_write) == 0);
}

Value MemoryAccess::read(Value address, cpu::Purpose purpose) {
  const Address at = split(address, false);
  cpu::PageSet pages = pages_of(at);
  if (at.is_unbounded() && guesses.is_near(builder_.high(base_of(address))))
    pages = pages >> near_pages.first << near_pages.first;
  const std::uint64_t windows = (2ULL << (at.last >> cpu::window_shift)) - (1ULL << (at.offset >> cpu::window_shift));
  const bool is_banked = (state_.banked_windows & windows) != 0;
  const bool may_trap =
      at.is_fixed() ? history_.has(address.number(), mark::read) : (history_.pages_with_read_traps & pages).any();
  if (!may_trap) assumptions_.unchecked_reads |= pages;
  if (!may_trap && !is_banked) return load(at);
  Operation operation = access(may_trap ? Code::read_trapped : Code::read_banked, at, 0);
  operation.type = Type::byte;
  operation.purpose = purpose;
  operation.traps = cpu::trap::read;
  operation.is_banked = is_banked;
  return builder_.emit(operation);
}

std::optional<Operation> MemoryAccess::write(Value address, Value value, cpu::Purpose purpose) {
  const Address at = split(address, true);
  const cpu::PageSet pages = pages_of(at);
  const bool is_data = purpose != cpu::Purpose::stack;
  const auto fixed = static_cast<std::uint16_t>(at.offset);
  const cpu::PageSet trapped_pages = history_.pages_with_write_traps | history_.pages_with_code |
                                     (is_data ? history_.pages_with_data_write_traps : cpu::PageSet());
  if (at.is_fixed() ? !writes_plainly(fixed, purpose) : at.is_unbounded() || (trapped_pages & pages).any()) {
    // The handler may store elsewhere, as it does for a mirror.
    known.note_write(at, state_, history_);
    known.note_write({address, 0, 0, last_address}, state_, history_);
    Operation operation = access(Code::write_trapped, at, 0);
    operation.purpose = purpose;
    operation.traps = cpu::trap::for_write(purpose) | (at.is_unbounded() ? cpu::trap::held : 0);
    operation.arguments[1] = value;
    return operation;
  }
  assumptions_.unchecked_writes |= pages;
  if (at.is_fixed()) assumptions_.written.push_back(fixed);
  if (!at.is_fixed() && is_data) assumptions_.indexed_writes |= pages;
  store(at, value);
  return std::nullopt;
}

Value MemoryAccess::holds_code(Value address) {
  Operation operation = access(Code::load, split(address, false), traps_offset);
  operation.type = Type::byte;
  return builder_.any_set(builder_.emit(operation), cpu::trap::code);
}

}  // namespace test65::jit
