#pragma once

// The Core whose values are plain numbers. It copies the busiest registers out of the State, so that the compiler can
// keep them in the host's.

#include "cpu/scalar_values.h"
#include "cpu/state.h"

namespace test65::cpu {

/// How much of the State's generality a core pays for.
enum class Reach {
  /// No banks and no read traps.
  flat,
  /// Both, but an instruction's own bytes are contiguous and not trapped.
  mapped,
  /// Everything.
  exact,
};

/// A family known when test65 is built lets the compiler drop the other's code.
enum class Family { nmos, cmos, any };

template <Reach reach, Family family>
class ScalarCore : public ScalarValues {
 public:
  TEST65_INLINE explicit ScalarCore(State& machine)
      : state(machine),
        overflow(machine.overflow),
        a(machine.a),
        x(machine.x),
        y(machine.y),
        s(machine.s),
        carry(machine.carry),
        nz(machine.nz),
        pc(machine.pc) {}

  TEST65_INLINE void save() {
    state.a = a;
    state.x = x;
    state.y = y;
    state.carry = carry;
    state.nz = nz;
    state.pc = pc;
  }

  TEST65_INLINE Bit interrupt_disable() const { return state.interrupt_disable; }
  TEST65_INLINE void set_interrupt_disable(Bit value) { state.interrupt_disable = value; }
  TEST65_INLINE bool decimal() const { return state.decimal; }
  TEST65_INLINE void set_decimal(Bit value) { state.decimal = value; }
  TEST65_INLINE bool adds_in_decimal() const { return state.decimal && has_decimal_mode(state.variant); }
  TEST65_INLINE bool is_cmos() const {
    return family == Family::any ? cpu::is_cmos(state.variant) : family == Family::cmos;
  }

  /// After PC may have moved to another window, or the banks may have changed.
  TEST65_INLINE void find_code() {
    if constexpr (reach != Reach::mapped) return;
    // A predicted test keeps the look-up out of the chain from one jump to the next.
    if (state.windows[pc >> window_shift] != code_window_) [[unlikely]] {
      code_window_ = *static_cast<volatile std::uintptr_t*>(&state.windows[pc >> window_shift]);
    }
  }

  /// Starts the instruction at PC and returns its opcode.
  TEST65_INLINE Byte fetch_opcode() {
    start_ = pc;
    return fetch(0);
  }

  TEST65_INLINE Byte fetch(unsigned offset) {
    if constexpr (reach == Reach::flat) return state.ram[std::size_t{start_} + offset];
    if constexpr (reach == Reach::mapped) return byte_in(code_window_, std::size_t{start_} + offset);
    if constexpr (reach == Reach::exact) return read(address_of(offset), Purpose::fetch);
  }

  TEST65_INLINE Word address_of(unsigned offset) const { return word(start_ + offset); }

  TEST65_INLINE Byte read(Word address, Purpose purpose) {
    if constexpr (reach == Reach::flat) return state.ram[address];
    if ((state.traps[address] & trap::read) != 0) [[unlikely]] {
      return state.handler->trapped_read(address, purpose);
    }
    // The compiler settles this for zero page, which is never banked.
    const bool is_in_zero_page = __builtin_constant_p(address < page_size) && address < page_size;
    return is_in_zero_page || purpose == Purpose::stack ? state.ram[address] : state.visible(address);
  }

  TEST65_INLINE void write(Word address, Byte value, Purpose purpose) {
    if ((state.traps[address] & trap::for_write(purpose)) != 0) [[unlikely]] {
      state.handler->trapped_write(address, value, purpose);
      find_code();
    } else {
      state.ram[address] = value;
    }
  }

  TEST65_INLINE void spend(unsigned cycles) { budget -= cycles; }
  TEST65_INLINE void spend_if_page_crossed(Word base, Byte offset) { spend((unsigned{low(base)} + offset) >> 8); }

  TEST65_INLINE void jump(Word target) { pc = target; }
  TEST65_INLINE void branch(Bit taken, Word target, Bit crosses_page) {
    if (taken) {
      spend(1 + unsigned{crosses_page});
      pc = target;
    }
  }

  TEST65_INLINE bool jumped_to_itself() const { return pc == start_; }

  State& state;
  Bit& overflow;
  Byte a;
  Byte x;
  Byte y;
  Byte& s;
  Bit carry;
  Word nz;
  Word pc;
  /// Cycles are taken from this.
  std::int64_t budget = 0;

 private:
  Word start_ = 0;
  std::uintptr_t code_window_ = 0;
};

using ExactCore = ScalarCore<Reach::exact, Family::any>;

}  // namespace test65::cpu
