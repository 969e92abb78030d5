#include "lanes/memory.h"

#include <algorithm>

namespace test65::lanes {
namespace {

using model::AddressRange;

/// Each takes a few operations on all lanes. Beyond this many, it is quicker to take the lanes one by one.
constexpr std::size_t max_pages = 8;

constexpr std::uint32_t page_size = cpu::page_size;

std::span<Cell> cells_in(Path& path, AddressRange range) {
  return {std::ranges::lower_bound(path.cells, range.begin, {}, &Cell::address),
          std::ranges::lower_bound(path.cells, range.end, {}, &Cell::address)};
}

Cell* cell_at(Path& path, std::uint16_t address) {
  const std::span<Cell> cells = cells_in(path, {address, address + 1U});
  return cells.empty() ? nullptr : cells.data();
}

bool allows(const std::vector<AddressRange>* allowed, std::uint16_t address) {
  return allowed == nullptr ||
         std::ranges::any_of(*allowed, [&](AddressRange range) { return range.contains(address); });
}

}  // namespace

Memory::Memory(Recording& recording)
    : recording_(recording),
      graph_(recording.graph),
      start_(recording.start),
      unscatterable_(graph_.tables.emplace_back(start_.marks)) {
  for (std::uint8_t& marks : unscatterable_) marks = (marks & mark::no_write) != 0 ? set_bit : 0;
}

Word Memory::index(const Word& base, Value offset) {
  const Value low = graph_.make(Op::add, base.low, offset);
  if (is_fixed(offset) && number_of(offset) == 0) return base;
  const Value carries = graph_.make(Op::carry_of, base.low, offset, low);
  Word sum{low, base.low == byte(0) ? base.high : graph_.make(Op::add_if, base.high, byte(1), carries)};
  if (const auto start = base.number(); start && *start + page_size <= cpu::address_count)
    sum.in_table = {*start, offset};
  return sum;
}

Value Memory::is_at(const Word& one, const Word& other) {
  const Value low_agrees = graph_.make(Op::equal, one.low, other.low);
  return graph_.both(low_agrees, graph_.make(Op::equal, one.high, other.high));
}

Value Memory::after_scattered_writes(const Word& address, AddressRange range, Value value) {
  for (const ScatteredWrite& write : scattered_) {
    if (!write.overlaps(range.begin, range.end)) continue;
    value = graph_.select(graph_.both(write.mask, is_at(write.address, address)), write.value, value);
  }
  return value;
}

Value Memory::without_cell(std::uint16_t address) {
  return after_scattered_writes(Word::fixed(address), {address, address + 1U}, byte(start_.bytes[address]));
}

Value Memory::fetch(Path& path, std::uint16_t address) {
  const bool is_unreadable = (start_.marks[address] & (mark::no_read | mark::unwritten)) != 0;
  if (is_unreadable || cell_at(path, address) != nullptr) return read(path, Word::fixed(address));
  unscatterable_[address] = set_bit;
  return byte(start_.bytes[address]);
}

/// The table, or the pages that the samples reach.
AddressRange Memory::range_of(const Path& path, const Word& address) const {
  if (address.in_table) return {address.in_table->first, address.in_table->first + page_size};
  std::uint32_t first = 0xFF;
  std::uint32_t last = 0;
  for (std::size_t lane = 0; lane < sample_count; ++lane) {
    if (!path.samples[lane]) continue;
    first = std::min(first, static_cast<std::uint32_t>(graph_.sample(address.high, lane)));
    last = std::max(last, static_cast<std::uint32_t>(graph_.sample(address.high, lane)));
  }
  return {std::min(first, last) * page_size, (last + 1) * page_size};
}

Value Memory::by_page(Path& path, const Word& address, AddressRange range, const ReadTable& read_table) {
  if (address.in_table) return read_table(path, address.in_table->first, address.in_table->second);
  const Value mask = path.mask;
  Value is_reached = bit(false);
  std::optional<Value> result;
  for (std::uint32_t start = range.begin; start < range.end; start += page_size) {
    const Value is_here = graph_.make(Op::equal, address.high, byte(start / page_size));
    path.mask = graph_.both(mask, is_here);
    const Value value = read_table(path, static_cast<std::uint16_t>(start), address.low);
    result = graph_.select(is_here, value, result.value_or(value));
    is_reached = graph_.either(is_reached, is_here);
  }
  path.mask = mask;
  recording_.leave_if(path, graph_.negate(is_reached));
  return result.value();
}

Value Memory::look_up_bit(std::uint16_t start, Value index, const std::function<bool(std::uint16_t)>& is_set) {
  std::vector<std::uint8_t> table(page_size);
  for (std::uint32_t at = 0; at < page_size; ++at)
    table[at] = is_set(static_cast<std::uint16_t>(start + at)) ? set_bit : 0;
  if (std::ranges::count(table, set_bit) == 0) return bit(false);
  return graph_.look_up(index, graph_.tables.emplace_back(std::move(table)).data());
}

Value Memory::read_table(Path& path, std::uint16_t start, Value index) {
  recording_.leave_if(path, look_up_bit(start, index, [&](std::uint16_t address) {
                        const std::uint8_t marks = start_.marks[address];
                        return (marks & mark::no_read) != 0 ||
                               ((marks & mark::unwritten) != 0 && cell_at(path, address) == nullptr);
                      }));
  const AddressRange range{start, start + page_size};
  const std::span<const Cell> cells = cells_in(path, range);
  const bool is_scattered_into =
      std::ranges::any_of(scattered_, [&](const auto& write) { return write.overlaps(range.begin, range.end); });
  const auto goes_in_table = [&](const Cell& cell) { return is_fixed(cell.value) && !is_scattered_into; };
  const std::uint8_t* table = &start_.bytes[start];
  if (std::ranges::any_of(cells, goes_in_table)) {
    std::vector<std::uint8_t>& patched = graph_.tables.emplace_back(table, table + page_size);
    for (const Cell& cell : cells) patched[cell.address - start] = number_of(cell.value);
    table = patched.data();
  }
  Value value = graph_.look_up(index, table);
  if (is_scattered_into) value = after_scattered_writes(this->index(Word::fixed(start), index), range, value);
  for (const Cell& cell : cells) {
    if (goes_in_table(cell)) continue;
    value = graph_.select(graph_.make(Op::equal, index, byte(cell.address - start)), cell.value, value);
  }
  return value;
}

/// Only from pages that are as they were at the start.
Value Memory::gather(Path& path, const Word& address) {
  recording_.leave_if(path, look_up_bit(0, address.high, [&](std::uint16_t page) {
                        const AddressRange range{page * page_size, (page + 1U) * page_size};
                        std::uint8_t marks = 0;
                        for (const std::uint8_t one : std::span(start_.marks).subspan(range.begin, page_size))
                          marks |= one;
                        return (marks & (mark::no_read | mark::unwritten)) != 0 || !cells_in(path, range).empty() ||
                               std::ranges::any_of(scattered_, [&](const auto& write) {
                                 return write.overlaps(range.begin, range.end);
                               });
                      }));
  return graph_.look_up(graph_.make({Op::join, 2, {address.low, address.high}}), start_.bytes.data());
}

Value Memory::read(Path& path, const Word& address) {
  if (const std::optional<std::uint16_t> fixed = address.number()) {
    const Cell* cell = cell_at(path, *fixed);
    if ((start_.marks[*fixed] & (mark::no_read | (cell == nullptr ? mark::unwritten : 0))) != 0) recording_.leave(path);
    return cell != nullptr ? cell->value : without_cell(*fixed);
  }
  const AddressRange range = range_of(path, address);
  if (range.end - range.begin > max_pages * page_size) return gather(path, address);
  return by_page(path, address, range, std::bind_front(&Memory::read_table, this));
}

void Memory::scatter(Path& path, const Word& address, Value value, const std::vector<AddressRange>* allowed) {
  const AddressRange range = range_of(path, address);
  recording_.leave_if(path, by_page(path, address, range, [&](Path&, std::uint16_t start, Value index) {
                        const Value is_forbidden =
                            look_up_bit(start, index, [&](auto at) { return !allows(allowed, at); });
                        return graph_.either(is_forbidden, graph_.look_up(index, &unscatterable_[start]));
                      }));
  scattered_.push_back({address, range, value, path.mask});
  for (Cell& cell : cells_in(path, range)) {
    cell.value = graph_.select(is_at(address, Word::fixed(cell.address)), value, cell.value);
  }
}

void Memory::write(Path& path, const Word& address, Value value, const std::vector<AddressRange>* allowed) {
  const std::optional<std::uint16_t> fixed = address.number();
  if (!fixed) return scatter(path, address, value, allowed);
  if ((start_.marks[*fixed] & mark::no_write) != 0 || !allows(allowed, *fixed)) recording_.leave(path);
  auto cell = std::ranges::lower_bound(path.cells, *fixed, {}, &Cell::address);
  if (cell == path.cells.end() || cell->address != *fixed) cell = path.cells.insert(cell, {*fixed});
  cell->value = value;
}

std::vector<Cell> Memory::merge(Value condition, const Path& one, const Path& other) {
  std::vector<Cell> cells;
  cells.reserve(std::max(one.cells.size(), other.cells.size()));
  auto first = one.cells.begin();
  auto second = other.cells.begin();
  while (first != one.cells.end() || second != other.cells.end()) {
    const bool has_first =
        second == other.cells.end() || (first != one.cells.end() && first->address <= second->address);
    const bool has_second =
        first == one.cells.end() || (second != other.cells.end() && second->address <= first->address);
    const std::uint16_t address = has_first ? first->address : second->address;
    const Value yes = has_first ? first++->value : without_cell(address);
    const Value no = has_second ? second++->value : without_cell(address);
    // Without a cell, a byte that some lanes have not written can be read by none.
    if ((has_first && has_second) || (start_.marks[address] & mark::unwritten) == 0) {
      cells.push_back({address, graph_.select(condition, yes, no)});
    }
  }
  return cells;
}

}  // namespace test65::lanes
