#include "jit/jit.h"

#include <algorithm>

#include "base/format.h"

namespace test65::jit {
namespace {

/// A loop is verified in stretches of about this length, so that a difference is shown near its cause.
constexpr std::uint64_t verified_loop_cycles = 200;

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

void Jit::run_one() {
  forget_code();
  for (unsigned offset = 0; offset < cpu::max_instruction_length; ++offset) {
    const auto address = static_cast<std::uint16_t>(state_.pc + offset);
    if (address >= state_.first_plain_ram) history_.marks[address] &= mark::owner_traps;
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
  if (!no_longer_held_.empty()) release_held_bytes();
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

}  // namespace test65::jit
