#include "jit/jit.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "base/format.h"
#include "cpu/meter.h"
#include "jit/decimal_tables.h"
#include "jit/ir_text.h"
#include "jit/translator.h"

namespace test65::jit {
namespace {

/// A region this small is compiled again as part of those that reach it; a larger one is linked to.
constexpr std::size_t max_copied_instructions = 16;

/// A loop is verified in stretches of about this length, so that a difference is shown near its cause.
constexpr std::uint64_t verified_loop_cycles = 200;

/// About how many instructions can be stepped in the time that it takes to compile one.
constexpr std::size_t steps_per_compiled_instruction = 20;

/// Needless tests for traps waste, in about this many cycles, the time that it takes to compile an instruction twice:
/// without them, and with them again for the next test.
constexpr std::uint64_t cycles_to_repay_instruction = 50'000;

/// Looking at every trap takes a small part of the time that this many cycles do.
constexpr std::uint64_t first_trap_review = 4'000'000;

constexpr std::uint8_t access_traps = mark::read | mark::write;
constexpr std::uint8_t owner_traps = access_traps | mark::pause;

template <typename List, typename Item>
bool contains(const List& list, const Item& item) {
  return std::ranges::find(list, item) != list.end();
}

bool holds_code_at(const auto& region, std::uint16_t address) {
  return region.code_pages[address / cpu::page_size] && contains(region.assumptions.code, address);
}

std::size_t held_span(std::uint16_t address) { return address == stack_start ? cpu::page_size : 1; }

}  // namespace

std::unique_ptr<Jit> Jit::create(cpu::State& state, cpu::Heat& heat, const Settings& settings) {
  std::unique_ptr<Host> host = make_host(settings.cache_size);
  return std::unique_ptr<Jit>(host ? new Jit(state, heat, settings, std::move(host)) : nullptr);
}

Jit::Jit(cpu::State& state, cpu::Heat& heat, const Settings& settings, std::unique_ptr<Host> host)
    : state_(state), heat_(heat), settings_(settings), host_(std::move(host)), links_(host_->links()) {
  if (settings.verifies) verifier_ = std::make_unique<Verifier>(state);
  state.branch_counts = heat.branch_counts.get();
  learn_traps();
}

Jit::~Jit() {
  if (settings_.on_finished) settings_.on_finished(statistics_);
}

/// True if a mark was dropped, since its read or write trap has gone.
bool Jit::learn_traps() {
  std::uint8_t dropped = 0;
  for (std::size_t page = 0; page < cpu::page_count; ++page) {
    std::uint8_t any = 0;
    for (std::size_t address = page * cpu::page_size; address < (page + 1) * cpu::page_size; ++address) {
      std::uint8_t& marks = history_.marks[address];
      const std::uint8_t traps = state_.traps[address] & owner_traps;
      dropped |= static_cast<std::uint8_t>(marks & access_traps & ~traps);
      marks = static_cast<std::uint8_t>((marks & ~access_traps) | traps);
      any |= traps;
    }
    history_.pages_with_read_traps[page] = (any & mark::read) != 0;
    history_.pages_with_write_traps[page] = (any & mark::write) != 0;
  }
  for (std::uint16_t address = 0; address < state_.first_plain_ram; ++address) history_.marks[address] |= mark::changes;
  data_write_traps_changed();
  return dropped != 0;
}

/// Each wait is twice the last, so a program that keeps losing traps is recompiled only a few times.
void Jit::forget_removed_traps() {
  const std::uint64_t waited = statistics_.cycles - traps_added_at_;
  if (waited < std::max(next_trap_review_, first_trap_review)) return;
  next_trap_review_ = 0;
  for (const auto& [key, region] : regions_) next_trap_review_ += cycles_to_repay_instruction * region.instructions;
  if (waited < next_trap_review_) return;
  next_trap_review_ = 2 * waited;
  may_have_stale_marks_ = false;
  if (learn_traps()) retire_all();
}

cpu::Pause Jit::run(std::uint64_t limit) {
  if (may_have_stale_marks_) forget_removed_traps();
  const unsigned duties = (state_.tracked_stack != cpu::no_tracked_calls ? 1 : 0) | (state_.meter != nullptr ? 2 : 0) |
                          (state_.opcode_counts != nullptr ? 4 : 0);
  if (std::exchange(duties_, duties) != duties) retire_all();
  while (!is_near(state_, limit)) {
    if ((state_.traps[state_.pc] & cpu::trap::pause) != 0) return cpu::Pause::step;
    if (statistics_.cycles >= drafts_end_) {
      retire_if([](const Compiled& region) { return region.is_draft; });
      drafts_end_ = cpu::no_cycle_limit;
    }
    const std::uint32_t key = link_key(state_.pc, state_.decimal);
    const Compiled* region = nullptr;
    if (links_[key] == no_code) {
      if (!heat_.arrive(state_.pc)) break;
      region = find(key);
      if (region == nullptr) region = compile(settings_.max_instructions);
      if (region == nullptr) return cpu::Pause::step;
      if (!verifier_) {
        links_[key] = region->entry;
        ++statistics_.linked;
      }
    }

    const std::uint64_t cycles = std::min(limit - unchecked_cycles - state_.cycles, drafts_end_ - statistics_.cycles);
    const Exit exit =
        verifier_ ? enter_unlinked(*region, std::min(cycles, verified_loop_cycles)) : enter(links_[key], cycles);
    learn_from(exit);
    if (exit == Exit::stuck) return cpu::Pause::stuck;
    if (exit == Exit::step) return cpu::Pause::step;
  }
  return cpu::Pause::handover;
}

inline void Jit::learn_from(Exit exit) {
  if (exit == Exit::wrong_bank) links_[link_key(state_.pc, state_.decimal)] = no_code;
  if (exit == Exit::step && history_.is_volatile(state_, state_.pc)) meet_changed_opcode();
  if (exit == Exit::stack_wraps) {
    history_.stack_wraps = true;
    retire_all();
  }
  if (exit == Exit::far_pointer) learn_far_pointers();
}

void Jit::learn_far_pointers() {
  const NearPages near = history_.near_pages(state_);
  retire_if([&](const Compiled& region) {
    bool is_wrong = false;
    for (const std::uint16_t high : region.assumptions.near_pointers) {
      if (near.contains(state_.ram[high])) continue;
      history_.marks[high] |= mark::far;
      is_wrong = true;
    }
    return is_wrong;
  });
}

void Jit::meet_changed_opcode() {
  const std::uint16_t pc = state_.pc;
  if (history_.learn_opcode(pc, state_.visible(pc))) retire_code_at(pc);
  if (history_.knows_opcode(pc, state_.visible(pc)) || --patience_ > 0) return;
  // What was learnt is about code that has gone, such as an earlier overlay.
  forget_code();
  for (std::uint8_t& marks : std::span(history_.marks).subspan(state_.first_plain_ram)) marks &= owner_traps;
  patience_ = least_patience;
}

void Jit::forget_code() {
  for (const auto& [key, region] : regions_) {
    for (const std::uint16_t address : region.assumptions.code)
      state_.traps[address] &= static_cast<std::uint8_t>(~cpu::trap::code);
  }
  retire_all();
  history_.pages_with_code.reset();
  history_.opcodes.clear();
}

void Jit::run_one() {
  forget_code();
  for (unsigned offset = 0; offset < cpu::max_instruction_length; ++offset) {
    const auto address = static_cast<std::uint16_t>(state_.pc + offset);
    if (address >= state_.first_plain_ram) history_.marks[address] &= owner_traps;
  }
  for (const bool stack_wraps : {false, true}) {
    history_.stack_wraps = stack_wraps;
    const Compiled* region = compile(1);
    if (region == nullptr || enter_unlinked(*region, 0) != Exit::stack_wraps) return;
    retire_all();
  }
}

/// Loop and link edges are taken until that many cycles have passed.
inline Exit Jit::enter(CodeOffset entry, std::uint64_t cycles) {
  auto clock = -static_cast<std::int64_t>(cycles);
  state_.clock_start = state_.cycles + cycles;
  is_running_ = has_run_ = true;
  const Exit exit = host_->run(state_, entry, clock);
  is_running_ = false;
  const std::uint64_t spent = static_cast<std::uint64_t>(clock) + cycles;
  state_.cycles += spent;
  statistics_.cycles += spent;
  return exit;
}

Exit Jit::enter_unlinked(const Compiled& region, std::uint64_t cycles) {
  if (!verifier_) return enter(region.entry, cycles);
  // The run may retire the region.
  const std::shared_ptr<const std::string> text = region.listing;
  verifier_->before_run();
  const Exit exit = enter(region.entry, cycles);
  if (const std::string differences = verifier_->after_run(); !differences.empty()) {
    throw Mismatch(format("compiled code and the interpreter disagree\n{}\n{}", differences, *text));
  }
  ++statistics_.verified;
  return exit;
}

const Jit::Compiled* Jit::find(std::uint32_t key) const {
  const auto is_mapped = [&](const auto& bank) { return state_.banks[bank.first] == bank.second; };
  for (auto [region, end] = regions_.equal_range(key); region != end; ++region) {
    if (std::ranges::all_of(region->second.assumptions.banks, is_mapped)) return &region->second;
  }
  return nullptr;
}

/// Code that has never been interpreted needs a draft.
std::vector<Node> Jit::choose_flow(std::size_t max_instructions, bool& is_draft) {
  const auto prefers_link = [&](std::uint16_t pc, bool decimal) {
    if (heat_.arrivals[pc] < heat_.threshold) return false;
    const Compiled* region = find(link_key(pc, decimal));
    return region != nullptr && region->instructions > max_copied_instructions && (is_draft || !region->is_draft);
  };
  std::vector<Node> nodes = find_flow({state_, heat_, history_, prefers_link, max_instructions});
  is_draft = heat_.threshold == 0 && std::ranges::any_of(nodes, [&](const Node& node) {
               return node.taken && heat_.branch_counts.get()[cpu::Heat::runs_of(node.pc)] == 0;
             });
  return is_draft ? find_flow({state_, heat_, history_, prefers_link, max_instructions, true}) : nodes;
}

const Jit::Compiled* Jit::compile(std::size_t max_instructions) {
  for (;;) {
    if (state_.meter != nullptr && state_.meter->is_short_of_counters()) {
      retire_all();
      state_.meter->take_back_counters();
    }
    Compiled compiled{.key = link_key(state_.pc, state_.decimal)};
    const std::vector<Node> nodes = choose_flow(max_instructions, compiled.is_draft);
    if (nodes.empty()) return nullptr;
    compiled.instructions = nodes.size();
    describe_code(nodes, compiled);
    if (std::ranges::any_of(nodes, &Node::decimal) && !std::exchange(has_decimal_tables_, true))
      fill_decimal_tables(state_);
    Region region = translate(nodes, state_, history_, compiled.assumptions, compiled.is_draft);
    if (mark_written_code(compiled)) continue;
    if (settings_.extra_pass) settings_.extra_pass(region);
    simplify(region);
    if (verifier_ || settings_.on_compiled) {
      compiled.listing = std::make_shared<std::string>(
          format("The region at {}:\n{}\n{}", hex_address(state_.pc), listing(nodes, state_), listing(region)));
    }
    if (install(region, compiled)) return &regions_.emplace(compiled.key, std::move(compiled))->second;
    assert(max_instructions > 1 && "the cache holds at least one instruction");
    max_instructions /= 2;
  }
}

/// So that a program which keeps switching banks stays in compiled code.
void Jit::chain_to_other_banks(Region& region, std::uint32_t key) const {
  CodeOffset newest = no_code;
  for (auto [other, end] = regions_.equal_range(key); other != end; ++other)
    newest = std::max(newest, other->second.entry);
  for (Edge& edge : region.edges) {
    if (edge.exit != Exit::wrong_bank) continue;
    edge.kind = newest != no_code ? Edge::Kind::chain : Edge::Kind::exit;
    edge.other_region = newest;
  }
}

/// False if the region is too large.
bool Jit::install(Region& region, Compiled& compiled) {
  std::string machine_code;
  std::string* wanted = settings_.on_compiled ? &machine_code : nullptr;
  const auto emit = [&] {
    chain_to_other_banks(region, compiled.key);
    return host_->emit(region, wanted);
  };
  std::optional<CodeOffset> entry = emit();
  if (!entry) {
    retire_all();
    entry = emit();
  }
  if (!entry) return false;
  compiled.entry = *entry;
  for (const std::uint16_t address : compiled.assumptions.code) {
    const bool is_ram = state_.bank_at(address) == cpu::ram_bank;
    if (is_ram && !history_.has(address, mark::changes)) state_.traps[address] |= cpu::trap::code;
  }
  for (const std::uint16_t address : compiled.assumptions.held) {
    for (std::uint8_t& traps : std::span(state_.traps).subspan(address, held_span(address))) traps |= cpu::trap::held;
  }
  if (compiled.is_draft) drafts_end_ = std::min(drafts_end_, statistics_.cycles + settings_.draft_cycles);
  has_banked_code_ = has_banked_code_ || !compiled.assumptions.banks.empty();
  for (const std::uint16_t address : compiled.assumptions.written) unchecked_writes_.add(address);
  unchecked_writes_.add(compiled.assumptions.indexed_writes);
  unchecked_writes_.add(compiled.assumptions.unchecked_writes & cpu::PageSet().set(stack_page));
  ++statistics_.compiled;
  patience_ += steps_per_compiled_instruction * compiled.instructions;
  if (settings_.on_compiled) settings_.on_compiled(state_.pc, format("{}\n{}", *compiled.listing, machine_code));
  return true;
}

/// Notes which bytes, banks and pages hold the region's instructions.
void Jit::describe_code(std::span<const Node> nodes, Compiled& compiled) {
  cpu::PageSet pages_in_ram;
  const auto assume_bank = [&](std::uint16_t address) {
    const std::pair bank(static_cast<std::uint8_t>(address >> cpu::window_shift), state_.bank_at(address));
    if (state_.is_banked(address) && !contains(compiled.assumptions.banks, bank))
      compiled.assumptions.banks.push_back(bank);
  };
  for (const Node& node : nodes) {
    if (node.is_empty) continue;
    const cpu::Instruction& row = cpu::opcode_table(state_.variant)[node.opcode];
    for (unsigned offset = 0; offset < row.length(); ++offset) {
      const auto address = static_cast<std::uint16_t>(node.pc + offset);
      compiled.assumptions.code.push_back(address);
      compiled.code_pages.set(address / cpu::page_size);
      if (state_.bank_at(address) == cpu::ram_bank) pages_in_ram.set(address / cpu::page_size);
      assume_bank(address);
    }
    if (row.op == cpu::Op::jsr && node.next && state_.meter != nullptr && state_.meter->times_calls())
      assume_bank(node.next->pc);
  }
  const cpu::PageSet new_pages = pages_in_ram & ~history_.pages_with_code;
  if (new_pages.none()) return;
  history_.pages_with_code |= new_pages;
  retire_if([&](const Compiled& region) { return (region.assumptions.unchecked_writes & new_pages).any(); });
}

/// Marks the bytes that the region stores to as changing. True if it took one of them for a constant itself.
bool Jit::mark_written_code(const Compiled& compiled) {
  bool is_stale = false;
  for (const std::uint16_t address : compiled.assumptions.written) {
    if (history_.has(address, mark::changes)) continue;
    code_changed(address);
    is_stale =
        is_stale || (compiled.code_pages[address / cpu::page_size] && contains(compiled.assumptions.code, address));
  }
  return is_stale;
}

void Jit::code_changed(std::uint16_t address) {
  history_.marks[address] |= mark::changes;
  if ((state_.traps[address] & cpu::trap::code) == 0) return;
  state_.traps[address] ^= cpu::trap::code;
  retire_code_at(address);
}

void Jit::code_replaced(std::uint16_t address) {
  retire_if([&](const Compiled& region) {
    if (!holds_code_at(region, address)) return false;
    // The new code may run too briefly to be worth compiling.
    for (const std::uint16_t at : region.assumptions.code) heat_.arrivals[at] = 0;
    return true;
  });
}

bool Jit::held_byte_written(std::uint16_t address) {
  if (!is_running_) return false;
  if (address / cpu::page_size == stack_page) address = stack_start;
  for (std::size_t at = address; at < address + held_span(address); ++at) {
    history_.marks[at] |= mark::aliased;
    state_.traps[at] &= static_cast<std::uint8_t>(~cpu::trap::held);
  }
  retire_if([&](const Compiled& region) { return contains(region.assumptions.held, address); });
  return true;
}

void Jit::traps_added(std::uint16_t address, std::uint8_t traps) {
  const std::size_t page = address / cpu::page_size;
  const auto added = static_cast<std::uint8_t>(traps & owner_traps & ~history_.marks[address]);
  history_.marks[address] |= added;
  if ((traps & access_traps) != 0) {
    traps_added_at_ = statistics_.cycles;
    next_trap_review_ = 0;
  }
  if ((traps & mark::pause) != 0) links_[link_key(address, false)] = links_[link_key(address, true)] = no_code;
  if ((added & cpu::trap::fetch) != 0 && history_.has(address, mark::pause)) retire_code_at(address);
  if ((added & mark::read) != 0) {
    history_.pages_with_read_traps.set(page);
    retire_if([&](const Compiled& region) { return region.assumptions.unchecked_reads[page]; });
  }
  if ((added & mark::write) != 0) {
    history_.pages_with_write_traps.set(page);
    retire_if([&](const Compiled& region) { return region.assumptions.unchecked_writes[page]; });
  }
}

void Jit::data_write_traps_changed() {
  cpu::PageSet& pages = history_.pages_with_data_write_traps;
  for (std::size_t page = 0; page < cpu::page_count; ++page) {
    std::uint8_t any = 0;
    for (std::size_t offset = 0; offset < cpu::page_size; ++offset) any |= state_.traps[page * cpu::page_size + offset];
    pages[page] = (any & cpu::trap::data_write) != 0;
  }
  if (pages.none()) return;
  const auto is_trapped = [&](std::uint16_t address) { return (state_.traps[address] & cpu::trap::data_write) != 0; };
  retire_if([&](const Compiled& region) {
    return (region.assumptions.indexed_writes & pages).any() ||
           std::ranges::any_of(region.assumptions.written, is_trapped);
  });
}

void Jit::check_indexed_writes() {
  assert(!has_run_);
  history_.pages_with_write_traps |= ~cpu::PageSet() << (stack_page + 1);
  retire_all();
  unchecked_writes_.clear();
}

/// The code stays in the cache, since it may be what is running. Regions for one place go together, being chained.
template <typename Predicate>
void Jit::retire_if(Predicate is_stale) {
  std::vector<std::uint32_t> keys;
  for (const auto& [key, region] : regions_) {
    if (is_stale(region)) keys.push_back(key);
  }
  for (const std::uint32_t key : keys) {
    statistics_.retired += regions_.erase(key);
    links_[key] = no_code;
  }
}

void Jit::retire_code_at(std::uint16_t address) {
  retire_if([&](const Compiled& region) { return holds_code_at(region, address); });
}

void Jit::retire_all() {
  retire_if([](const Compiled&) { return true; });
  host_->clear();
}

}  // namespace test65::jit
