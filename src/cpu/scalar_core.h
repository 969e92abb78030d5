#pragma once

// The Core whose values are plain numbers. It copies the registers out of the State, so that the compiler can
// keep them in the host's.

#include "cpu/meter.h"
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
class ScalarCore : public WideValues {
 public:
  TEST65_INLINE explicit ScalarCore(State& machine)
      : state(machine),
        a(machine.a),
        x(machine.x),
        y(machine.y),
        s(machine.s),
        carry(machine.carry),
        overflow(machine.overflow),
        nz(machine.nz),
        pc(machine.pc) {}

  TEST65_INLINE void save() {
    state.a = narrow(a);
    state.x = narrow(x);
    state.y = narrow(y);
    state.s = narrow(s);
    state.carry = carry != 0;
    state.overflow = overflow != 0;
    state.nz = narrow_word(nz);
    state.pc = narrow_word(pc);
  }

  TEST65_INLINE Bit interrupt_disable() const { return state.interrupt_disable; }
  TEST65_INLINE void set_interrupt_disable(Bit value) { state.interrupt_disable = value != 0; }
  TEST65_INLINE bool decimal() const { return state.decimal; }
  TEST65_INLINE void set_decimal(Bit value) { state.decimal = value != 0; }
  TEST65_INLINE bool adds_in_decimal() const {
    return __builtin_expect(state.decimal, false) && has_decimal_mode(state.variant);
  }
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

  /// The compiler takes all opcodes to be equally common, and without this keeps X and Y in memory.
  TEST65_INLINE void pin_registers() { asm("" : "+r"(a), "+r"(x), "+r"(y), "+r"(carry), "+r"(nz)); }

  /// Makes the instruction at PC the one that `fetch` and `address_of` refer to.
  TEST65_INLINE void begin_instruction() { start_ = pc; }

  TEST65_INLINE Byte fetch(unsigned offset) {
    if constexpr (reach == Reach::flat) return state.ram[start_ + offset];
    if constexpr (reach == Reach::mapped) return byte_in(code_window_, start_ + offset);
    if constexpr (reach == Reach::exact) return read(address_of(offset), Purpose::fetch);
  }

  /// Only an exact core runs an instruction that wraps: an edge trap stops the others.
  TEST65_INLINE Word address_of(unsigned offset) const {
    return reach == Reach::exact ? word(start_ + offset) : start_ + offset;
  }

  TEST65_INLINE Byte read(Word address, Purpose purpose) {
    if constexpr (reach == Reach::flat) return state.ram[address];
    if ((state.traps[address] & trap::read) != 0) [[unlikely]] {
      const Parked parked = park();
      const Byte value = state.handler->trapped_read(narrow_word(address), purpose);
      unpark(parked);
      return value;
    }
    return purpose == Purpose::stack ? state.ram[address] : state.visible(narrow_word(address));
  }

  TEST65_INLINE void write(Word address, Byte value, Purpose purpose) {
    if ((state.traps[address] & trap::for_write(purpose)) != 0) [[unlikely]] {
      const Parked parked = park();
      state.handler->trapped_write(narrow_word(address), narrow(value), purpose);
      unpark(parked);
      find_code();
    } else {
      state.ram[address] = narrow(value);
    }
  }

  TEST65_INLINE void spend(std::size_t cycles) { budget -= static_cast<std::int64_t>(cycles); }
  TEST65_INLINE void spend_if_page_crossed(Word base, Byte offset) { spend(high(low(base) + offset)); }

  TEST65_INLINE void jump(Word target) { pc = target; }
  TEST65_INLINE void branch(Bit taken, Word target, Bit crosses_page) {
    if (taken == 0) return;
    if (crosses_page != 0) [[unlikely]] {
      spend(1);
      // Keeps this a branch, which is cheaper than working out the cost.
      asm("");
    }
    spend(1);
    pc = target;
  }

  /// Before the instruction, when the cycle count is `now`.
  TEST65_INLINE void count_instruction(std::uint8_t opcode, std::uint64_t now) {
    if (state.opcode_counts != nullptr) ++state.opcode_counts[opcode];
    if (state.meter == nullptr) return;
    const Parked parked = park();
    state.meter->begin_instruction(narrow_word(pc), state.s, now, opcode);
    unpark(parked);
  }

  TEST65_INLINE bool jumped_to_itself() const { return pc == start_; }

  State& state;
  Byte a;
  Byte x;
  Byte y;
  Byte s;
  Bit carry;
  Bit overflow;
  Word nz;
  Word pc;
  /// Cycles are taken from this.
  std::int64_t budget = 0;

 private:
  struct Parked {
    volatile Word a, x, y, s, carry, overflow, nz;
  };

  /// Few host registers survive a call. If these had to, the compiler would keep some in memory all the time.
  TEST65_INLINE Parked park() {
    // The handler may look at S.
    state.s = narrow(s);
    return {a, x, y, s, carry, overflow, nz};
  }

  TEST65_INLINE void unpark(const Parked& parked) {
    a = parked.a;
    x = parked.x;
    y = parked.y;
    s = parked.s;
    carry = parked.carry;
    overflow = parked.overflow;
    nz = parked.nz;
  }

  Word start_ = 0;
  std::uintptr_t code_window_ = 0;
};

using ExactCore = ScalarCore<Reach::exact, Family::any>;

}  // namespace test65::cpu
