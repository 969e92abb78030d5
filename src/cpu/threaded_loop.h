#pragma once

// The fast interpreter. Each opcode has its own copy of the dispatch, so that the host predicts what follows it.

#include "cpu/instructions.h"
#include "cpu/interpreter.h"
#include "cpu/scalar_core.h"

namespace test65::cpu {

/// Whether this instruction is left to `step`. The 65C02 loop is built from WDC's table, so it also declines what
/// the other makers lack.
template <Instruction row>
TEST65_INLINE bool declines(const State& state, std::size_t s) {
  if constexpr (row.op == Op::brk || halts(row.op)) return true;
  if ((state.pauses & pause_before::kinds_of(row)) != 0) return true;
  if constexpr (is_bit_instruction(row.op)) return state.variant == Variant::synertek_65sc02;
  if constexpr (row.op == Op::jsr) return static_cast<std::uint8_t>(s - 2) >= state.tracked_stack;
  if constexpr (row.op == Op::rts || row.op == Op::rti) return s >= state.tracked_stack;
  return false;
}

// clang-format off
#define TEST65_ROW(X, h) \
  X(h##0) X(h##1) X(h##2) X(h##3) X(h##4) X(h##5) X(h##6) X(h##7) \
  X(h##8) X(h##9) X(h##A) X(h##B) X(h##C) X(h##D) X(h##E) X(h##F)
#define TEST65_EACH_OPCODE(X) \
  TEST65_ROW(X, 0) TEST65_ROW(X, 1) TEST65_ROW(X, 2) TEST65_ROW(X, 3) \
  TEST65_ROW(X, 4) TEST65_ROW(X, 5) TEST65_ROW(X, 6) TEST65_ROW(X, 7) \
  TEST65_ROW(X, 8) TEST65_ROW(X, 9) TEST65_ROW(X, A) TEST65_ROW(X, B) \
  TEST65_ROW(X, C) TEST65_ROW(X, D) TEST65_ROW(X, E) TEST65_ROW(X, F)

#define TEST65_LABEL(code) &&opcode_##code,

#define TEST65_DISPATCH \
  cpu.pin_registers(); \
  if (cpu.budget < 0 || (state.traps[cpu.pc] & (trap::pause | trap::edge)) != 0) [[unlikely]] goto paused; \
  cpu.begin_instruction(); \
  goto* labels[cpu.fetch(0)];

// PC and the budget move last where they can, which saves a copy of the one and a test of the other.
#define TEST65_HANDLER(code) \
  opcode_##code: { \
    constexpr Instruction row = table[0x##code]; \
    if (declines<row>(state, cpu.s)) [[unlikely]] goto paused; \
    cpu.begin_instruction(); \
    if constexpr (counts) { \
      if (counts_instructions) [[unlikely]] cpu.count_instruction(0x##code, limit - static_cast<std::uint64_t>(cpu.budget)); \
    } \
    if constexpr (is_branch(row.op)) cpu.jump(cpu.address_of(row.length())); \
    execute<row.op>(cpu, row); \
    if constexpr (!transfers_control(row.op)) cpu.jump(cpu.address_of(row.length())); \
    cpu.spend(row.cycles); \
    if constexpr (can_get_stuck(row.op)) { \
      if (cpu.jumped_to_itself() && state.pauses_when_stuck) [[unlikely]] goto stuck; \
    } \
    if constexpr (counts && is_branch(row.op)) { \
      if (heat != nullptr) heat->count_branch(narrow_word(cpu.address_of(0)), cpu.pc != cpu.address_of(row.length())); \
    } \
    if constexpr (counts && transfers_control(row.op)) { \
      if (heat != nullptr && heat->arrive(narrow_word(cpu.pc))) [[unlikely]] goto hot; \
    } \
    if constexpr (transfers_control(row.op)) cpu.find_code(); \
    TEST65_DISPATCH \
  }
// clang-format on

template <Family family, Reach reach, bool counts>
// NOLINTNEXTLINE(readability-function-size): computed gotos need all handlers in one function.
Pause threaded_loop(State& state, std::uint64_t limit, Heat* heat) {
  constexpr const OpcodeTable& table = opcode_table(family == Family::cmos ? Variant::wdc_65c02 : Variant::nmos);
  static const std::array<const void*, 256> label_table = {TEST65_EACH_OPCODE(TEST65_LABEL)};
  ScalarCore<reach, family> cpu(state);
  cpu.budget = static_cast<std::int64_t>(limit - state.cycles);
  const void* const* labels = label_table.data();
  // Hides the address, which would otherwise be worked out again for each dispatch.
  asm("" : "+r"(labels));
  [[maybe_unused]] const bool counts_instructions = state.counts_instructions();
  Pause pause = Pause::step;
  cpu.find_code();
  TEST65_DISPATCH
  TEST65_EACH_OPCODE(TEST65_HANDLER)
stuck:
  pause = Pause::stuck;
  goto paused;
  [[maybe_unused]] hot : pause = Pause::handover;
paused:
  cpu.save();
  state.cycles = limit - static_cast<std::uint64_t>(cpu.budget);
  if (counts && state.meter != nullptr) state.meter->end_instruction(state.pc, state.s, state.cycles);
  return cpu.budget < 0 && pause != Pause::stuck ? Pause::limit : pause;
}

#undef TEST65_HANDLER
#undef TEST65_DISPATCH
#undef TEST65_LABEL
#undef TEST65_EACH_OPCODE
#undef TEST65_ROW

template <Family family>
Pause interpret_family(State& state, std::uint64_t limit, Heat* heat) {
  if (heat != nullptr || state.counts_instructions())
    return threaded_loop<family, Reach::mapped, true>(state, limit, heat);
  if (state.banked_windows != 0 || state.has_read_traps) {
    return threaded_loop<family, Reach::mapped, false>(state, limit, nullptr);
  }
  return threaded_loop<family, Reach::flat, false>(state, limit, nullptr);
}

// Each family is slow to build, so it has its own file.
extern template Pause interpret_family<Family::nmos>(State&, std::uint64_t, Heat*);
extern template Pause interpret_family<Family::cmos>(State&, std::uint64_t, Heat*);

}  // namespace test65::cpu
