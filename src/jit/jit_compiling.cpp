// The part of the Jit that makes regions.

#include <algorithm>
#include <cassert>

#include "base/format.h"
#include "cpu/meter.h"
#include "jit/decimal_tables.h"
#include "jit/ir_text.h"
#include "jit/jit.h"
#include "jit/translator.h"

namespace test65::jit {
namespace {

/// A region this small is compiled again as part of those that reach it; a larger one is linked to.
constexpr std::size_t max_copied_instructions = 16;

/// Of one place. A branch that these have not counted may never run.
constexpr unsigned max_drafts = 3;

/// About how many instructions can be stepped in the time that it takes to compile one.
constexpr std::size_t steps_per_compiled_instruction = 20;

}  // namespace

/// Code that has never been interpreted needs a draft.
std::vector<Node> Jit::choose_flow(std::size_t max_instructions, bool& is_draft) {
  const auto prefers_link = [&](std::uint16_t pc, bool decimal) {
    if (heat_.arrivals[pc] < heat_.threshold) return false;
    const Compiled* region = find(link_key(pc, decimal));
    return region != nullptr && region->instructions > max_copied_instructions && (is_draft || !region->is_draft);
  };
  // Drafts are retired together, so a caller may be compiled again before what it calls.
  const auto is_large = [&](std::uint16_t routine) {
    const auto draft = drafts_.find(routine);
    return draft != drafts_.end() && draft->second.instructions > max_copied_instructions;
  };
  FlowRules rules{state_, heat_, history_, prefers_link, is_large, max_instructions};
  std::vector<Node> nodes = find_flow(rules);
  const auto is_uncounted = [&](const Node& node) {
    return node.taken && heat_.branch_counts.get()[cpu::Heat::runs_of(node.pc)] == 0;
  };
  is_draft =
      heat_.threshold == 0 && std::ranges::any_of(nodes, is_uncounted) && ++drafts_[state_.pc].count <= max_drafts;
  if (!is_draft) return nodes;
  rules.is_draft = true;
  rules.is_large_routine = [](std::uint16_t) { return true; };
  nodes = find_flow(rules);
  drafts_[state_.pc].instructions = nodes.size();
  return nodes;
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

}  // namespace test65::jit
