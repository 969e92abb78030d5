#include "machine/machine.h"

#include <algorithm>
#include <cassert>
#include <cstring>
#include <utility>

namespace test65::machine {
namespace {

using jit::line_size;

/// A line that was written once is likely to be again, and copying it is cheaper than its trap. So the traps are put
/// back only after this many restores.
constexpr std::uint64_t restores_between_trappings = 32;

/// After fewer restores of one snapshot, no saving would pay for compiling again.
constexpr std::uint64_t first_review = 1024;
/// Zero page, the stack and a few tables are not worth checks.
constexpr std::size_t few_lines = 24;
/// Compiled code runs about this many cycles in the time that it takes to copy a line.
constexpr std::uint64_t cycles_per_line = 16;

std::span<std::uint8_t, line_size> line_at(std::array<std::uint8_t, cpu::address_count>& bytes, std::size_t address) {
  return std::span(bytes).subspan(address / line_size * line_size).first<line_size>();
}

std::span<std::uint8_t, cpu::page_size> page_of(std::array<std::uint8_t, cpu::address_count>& bytes, std::size_t page) {
  return std::span(bytes).subspan(page * cpu::page_size).first<cpu::page_size>();
}

}  // namespace

Machine::Machine(const Hardware& hardware, const EngineSettings& engine)
    : state_(std::make_unique<cpu::State>(hardware.variant)), engine_(*state_, engine) {
  state_->handler = this;
  for (std::uint8_t& traps : state_->traps) traps |= cpu::trap::clean;
  if (hardware.board == Board::c64) map_ = make_c64_map(*state_);
  if (hardware.board == Board::nes) {
    map_ = make_nes_map(*state_, hardware.cartridge);
    mirrors_end_ = nes::mirrors_end;
  }
  reset();
}

void Machine::load(std::uint16_t address, std::span<const std::uint8_t> bytes) {
  assert(address + bytes.size() <= cpu::address_count);
  for (std::size_t offset = 0; offset < bytes.size(); ++offset, ++address) {
    if (address < state_->first_plain_ram) continue;
    const std::uint8_t byte = bytes[offset];
    std::unique_ptr<Page>& page = loaded_[address / cpu::page_size];
    if (!page) page = std::make_unique<Page>();
    (*page)[address % cpu::page_size] = byte;
    // The line need not count as written, since it now agrees with what was loaded at this address.
    if ((state_->traps[address] & cpu::trap::code) != 0) write_ram(address, byte);
    state_->ram[address] = byte;
  }
}

void Machine::reload(std::uint16_t address, std::uint8_t byte) {
  if (address < state_->first_plain_ram) return;
  forget_code_at(address);
  state_->ram[address] = byte;
  load(address, {&byte, 1});
}

void Machine::forget_code_at(std::uint16_t address) {
  if (jit::Jit* jit = engine_.jit()) jit->code_replaced(address);
}

void Machine::reset() {
  restore_memory({});
  restore_traps();
  std::ranges::fill(opcode_counts_, 0);
  if (map_) map_->reset();
  state_->set_registers({});
  state_->cycles = 0;
}

Snapshot Machine::snapshot() {
  Snapshot saved{++snapshots_taken_, state_->registers(), state_->cycles, dirty_};
  for (const std::uint16_t start : take_unchecked_lines()) saved.dirty.set(start / cpu::page_size);
  for (const std::uint16_t start : written_.starts()) saved.dirty.set(start / cpu::page_size);
  saved.pages.reserve(saved.dirty.count());
  for (std::size_t page = 0; page < cpu::page_count; ++page) {
    if (!saved.dirty[page]) continue;
    saved.places[page] = static_cast<std::uint8_t>(saved.pages.size());
    std::ranges::copy(page_of(state_->ram, page), saved.pages.emplace_back().begin());
  }
  saved.toggled_traps = toggled_traps_.size();
  saved.opcode_counts = opcode_counts_;
  set_base(saved);
  trap_written_lines();
  if (map_) saved.devices = map_->save();
  return saved;
}

void Machine::restore(const Snapshot& snapshot) {
  restore_memory(snapshot);
  if (toggled_traps_.size() > snapshot.toggled_traps) restore_traps(snapshot.toggled_traps);
  if (!opcode_counts_.empty()) {
    std::ranges::fill(opcode_counts_, 0);
    std::ranges::copy(snapshot.opcode_counts, opcode_counts_.begin());
  }
  if (map_) map_->restore(snapshot.devices);
  state_->set_registers(snapshot.registers);
  state_->cycles = snapshot.cycles;
}

void Machine::restore_traps(std::size_t toggles_to_keep) {
  for (; toggled_traps_.size() > toggles_to_keep; toggled_traps_.pop_back()) {
    toggle_traps(toggled_traps_.back().first, toggled_traps_.back().second);
  }
}

void Machine::set_base(const Snapshot& snapshot) {
  base_ = snapshot.number;
  dirty_ = snapshot.dirty;
  restores_of_base_ = 0;
  next_review_ = first_review;
  compiled_cycles_at_base_ = jit_statistics().cycles;
}

inline std::span<const std::uint16_t> Machine::take_unchecked_lines() {
  // A board's registers are written without a look at the `clean` trap.
  if (state_->first_plain_ram > 0) written_.add(0);
  return engine_.jit() != nullptr ? engine_.jit()->take_written_lines() : std::span<const std::uint16_t>();
}

inline void Machine::restore_lines(std::span<const std::uint16_t> starts, const Snapshot& snapshot) {
  static constexpr Page zeros{};
  const jit::Jit* jit = engine_.jit();
  for (const std::uint16_t start : starts) {
    const std::size_t page = start / cpu::page_size;
    const Page& source = snapshot.dirty[page] ? snapshot.pages[snapshot.places[page]]
                         : loaded_[page]      ? *loaded_[page]
                                              : zeros;
    const std::uint8_t* bytes = &source[start % cpu::page_size];
    if (jit != nullptr && jit->has_code_in(page)) report_changed_code(start, bytes);
    std::memcpy(&state_->ram[start], bytes, line_size);
  }
}

void Machine::restore_memory(const Snapshot& snapshot) {
  if (snapshot.number != base_) {
    written_.add(dirty_ | snapshot.dirty);
    set_base(snapshot);
  }
  const std::span<const std::uint16_t> unchecked = take_unchecked_lines();
  restore_lines(unchecked, snapshot);
  restore_lines(written_.starts(), snapshot);
  if (restores_of_base_++ % restores_between_trappings == 0) trap_written_lines();
  if (unchecked.size() > few_lines) review_unchecked_lines(unchecked.size());
}

void Machine::report_changed_code(std::uint16_t start, const std::uint8_t* bytes) {
  const auto ram = line_at(state_->ram, start);
  const auto traps = line_at(state_->traps, start);
  std::uint8_t changed = 0;
  for (std::size_t at = 0; at < line_size; ++at)
    changed |= static_cast<std::uint8_t>(traps[at] & (ram[at] != bytes[at] ? 0xFF : 0));
  for (std::size_t at = 0; (changed & cpu::trap::code) != 0 && at < line_size; ++at) {
    if ((traps[at] & cpu::trap::code) != 0 && ram[at] != bytes[at])
      engine_.jit()->code_changed(static_cast<std::uint16_t>(start + at));
  }
}

/// Short runs cannot write much of what they could reach. Each wait is twice the last, in case checks do not help.
void Machine::review_unchecked_lines(std::size_t count) {
  if (base_ == 0 || restores_of_base_ < next_review_) return;
  next_review_ = 2 * restores_of_base_;
  const std::uint64_t cycles_per_run = (jit_statistics().cycles - compiled_cycles_at_base_) / restores_of_base_;
  if (cycles_per_run < count * cycles_per_line) engine_.jit()->check_indexed_writes();
}

void Machine::trap_written_lines() {
  for (const std::uint16_t start : written_.starts()) {
    for (std::uint8_t& trap : line_at(state_->traps, start)) trap |= cpu::trap::clean;
  }
  written_.clear();
}

void Machine::toggle_traps(std::uint16_t address, std::uint8_t traps) {
  const auto added = static_cast<std::uint8_t>((state_->traps[address] ^= traps) & traps);
  jit::Jit* jit = engine_.jit();
  if (jit != nullptr && added != 0) jit->traps_added(address, added);
  if (jit != nullptr && (traps & ~added & (watch::reads | watch::writes)) != 0) jit->traps_removed();
}

bool Machine::add_traps(std::uint16_t address, std::uint8_t traps) {
  const auto missing = static_cast<std::uint8_t>(traps & ~state_->traps[address]);
  if (missing == 0) return false;
  toggle_traps(address, toggled_traps_.emplace_back(address, missing).second);
  return true;
}

void Machine::remove_traps(std::uint16_t address, std::uint8_t traps) {
  const auto present = static_cast<std::uint8_t>(traps & state_->traps[address]);
  if (present != 0) toggle_traps(address, toggled_traps_.emplace_back(address, present).second);
}

void Machine::watch(std::uint16_t address, std::uint8_t accesses) {
  add_traps(address, accesses);
  state_->has_read_traps = state_->has_read_traps || (accesses & watch::reads) != 0;
  for (unsigned back = 1; back < cpu::max_instruction_length && (accesses & cpu::trap::pause) != 0; ++back) {
    add_traps(static_cast<std::uint16_t>(address - back), cpu::trap::edge);
  }
}

void Machine::stop_watching(std::uint16_t address) {
  // The pause may also be a mock's or a stop's.
  remove_traps(address, needs_writes_at(address) ? watch::reads : watch::reads | watch::writes);
}

void Machine::watch_always(std::span<const std::uint8_t, cpu::address_count> accesses) {
  if (jit::Jit* jit = engine_.jit()) {
    for (std::size_t address = 0; address < cpu::address_count; ++address)
      jit->traps_added(static_cast<std::uint16_t>(address), accesses[address]);
  }
  std::uint8_t any = 0;
  for (std::size_t address = 0; address < cpu::address_count; ++address) {
    state_->traps[address] |= accesses[address];
    any |= accesses[address];
  }
  // The last addresses are edges already.
  for (std::size_t address = 0; address < cpu::address_count - 2; ++address) {
    const bool reaches_pause = ((accesses[address + 1] | accesses[address + 2]) & cpu::trap::pause) != 0;
    state_->traps[address] |= reaches_pause ? cpu::trap::edge : std::uint8_t{0};
  }
  state_->has_read_traps = state_->has_read_traps || (any & watch::reads) != 0;
}

void Machine::watch_data_writes_outside(std::span<const std::pair<std::uint32_t, std::uint32_t>> ranges) {
  for (std::uint8_t& traps : state_->traps) traps |= cpu::trap::data_write;
  for (const auto& [begin, end] : ranges) {
    for (std::uint8_t& traps : std::span(state_->traps).subspan(begin, end - begin))
      traps &= static_cast<std::uint8_t>(~cpu::trap::data_write);
  }
  if (jit::Jit* jit = engine_.jit()) jit->data_write_traps_changed();
}

void Machine::show(std::uint16_t address, cpu::BankId bank) { map_->show(address, bank); }

std::span<const std::uint64_t> Machine::count_opcodes() {
  opcode_counts_.resize(cpu::OpcodeTable().size());
  state_->opcode_counts = opcode_counts_.data();
  return opcode_counts_;
}

jit::Statistics Machine::jit_statistics() const {
  return engine_.jit() != nullptr ? engine_.jit()->statistics() : jit::Statistics();
}

std::uint8_t Machine::trapped_read(std::uint16_t address, cpu::Purpose purpose) noexcept {
  const std::uint16_t home = home_of(address);
  const bool is_watched = observer_ != nullptr && (state_->traps[home] & cpu::trap::read) != 0;
  const std::optional<std::uint8_t> instead = is_watched ? observer_->on_read(home, purpose) : std::nullopt;
  return instead.value_or(state_->visible(home));
}

bool Machine::trapped_write(std::uint16_t address, std::uint8_t value, cpu::Purpose purpose) noexcept {
  const std::uint16_t home = home_of(address);
  const bool is_modified = purpose == cpu::Purpose::modified;
  const bool is_watched = observer_ != nullptr && (state_->traps[home] & cpu::trap::for_write(purpose) &
                                                   (cpu::trap::write | cpu::trap::data_write)) != 0;
  if (is_watched && !observer_->on_write(home, value, is_modified ? cpu::Purpose::data : purpose)) return false;
  return write(home, value, is_modified);
}

void Machine::poke_trapped(std::uint16_t address, std::uint8_t value) { write(home_of(address), value, false); }

/// True if compiled code must not go on.
bool Machine::write(std::uint16_t address, std::uint8_t value, bool is_modified) {
  if (!map_ || (state_->traps[address] & cpu::trap::write) == 0) return write_ram(address, value);
  const MemoryMap::Written written = map_->write(address, value, is_modified);
  const bool changes_code = !written.is_taken && write_ram(address, value);
  if (!written.switched_banks) return changes_code;
  return changes_code || (engine_.jit() != nullptr && engine_.jit()->must_leave_on_bank_switch());
}

bool Machine::write_ram(std::uint16_t address, std::uint8_t value) {
  const std::uint8_t traps = state_->traps[address];
  if ((traps & cpu::trap::clean) != 0) {
    written_.add(address);
    for (std::uint8_t& trap : line_at(state_->traps, address)) trap &= static_cast<std::uint8_t>(~cpu::trap::clean);
  }
  const bool changes_code = (traps & cpu::trap::code) != 0 && state_->ram[address] != value;
  state_->ram[address] = value;
  if (changes_code) engine_.jit()->code_changed(address);
  return ((traps & cpu::trap::held) != 0 && engine_.jit()->held_byte_written(address)) || changes_code;
}

}  // namespace test65::machine
