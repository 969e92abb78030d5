#pragma once

// A Core whose bits are formulas over what is not known. Two bits with the same number are equal for every input; two
// with different numbers may still be.

#include <map>
#include <vector>

#include "cpu/disassembler.h"

namespace test65::run {

/// Gives each formula one number, and folds what is plainly constant.
class Formulas {
 public:
  /// The lowest bit negates it.
  enum Bit : std::uint32_t { no, yes };

  static Bit negate(Bit value) { return Bit{value ^ 1U}; }

  Bit unknown() { return Bit{2 * ++count_}; }
  Bit both(Bit one, Bit other) {
    if (one > other) std::swap(one, other);
    if (one == no || one == negate(other)) return no;
    if (one == yes || one == other) return other;
    const auto [known, is_new] = conjunctions_.try_emplace({one, other});
    return is_new ? known->second = unknown() : known->second;
  }

 private:
  std::uint32_t count_ = 0;
  std::map<std::pair<Bit, Bit>, Bit> conjunctions_;
};

class SymbolicCore {
 public:
  using Bit = Formulas::Bit;
  using Byte = std::array<Bit, 8>;
  using Word = std::array<Bit, 16>;

  /// All that an instruction did outside the registers.
  struct Effects {
    bool operator==(const Effects&) const = default;

    struct Access {
      bool operator==(const Access&) const = default;

      Word address;
      Byte value;
      bool is_write;
    };
    std::vector<Access> accesses{};
    unsigned cycles = 0;
    Bit crosses_page = Formulas::no;
    Bit branches = Formulas::no;
  };

  SymbolicCore(Formulas& formulas, cpu::Variant variant, bool is_decimal)
      : formulas_(&formulas), variant_(variant), decimal_(bit(is_decimal)) {
    for (Byte* each : {&a, &x, &y, &s}) *each = unknown();
    for (Bit* each : {&carry, &overflow, &interrupt_disable_, &nz.front(), &nz.back()}) *each = formulas.unknown();
  }

  /// It must not be one that sets D from memory. Its reads return `read_values` in turn, which are added as needed.
  Effects run(const cpu::Encoded& instruction, std::vector<Byte>& read_values);
  bool has_registers_of(SymbolicCore& other);

  Byte a{}, x{}, y{}, s{};
  Bit carry{}, overflow{};
  Word nz{};

  Bit interrupt_disable() const { return interrupt_disable_; }
  void set_interrupt_disable(Bit value) { interrupt_disable_ = value; }
  void set_decimal(Bit value) { decimal_ = value; }
  bool decimal() const { return decimal_ == Formulas::yes; }
  bool adds_in_decimal() const { return decimal() && cpu::has_decimal_mode(variant_); }
  bool is_cmos() const { return cpu::is_cmos(variant_); }

  static Bit bit(bool value) { return value ? Formulas::yes : Formulas::no; }
  static Byte byte(std::size_t value) {
    return each_bit([&](std::size_t at) { return bit((value >> at & 1) != 0); });
  }
  static Word word(std::size_t value) { return join(byte(value), byte(value >> 8)); }
  static Word widen(Byte value) { return join(value, byte(0)); }
  static Word join(Byte low, Byte high);
  static Byte low(Word value) {
    return each_bit([&](std::size_t at) { return value[at]; });
  }
  static Byte high(Word value) {
    return each_bit([&](std::size_t at) { return value[at + 8]; });
  }

  static Bit negate(Bit value) { return Formulas::negate(value); }
  Bit either(Bit one, Bit other) { return negate(both(negate(one), negate(other))); }
  Bit any_set(Word value, std::uint16_t mask);
  Byte bit_and(Byte left, Byte right);
  Byte bit_or(Byte left, Byte right);
  Byte bit_xor(Byte left, Byte right);
  Byte select(Bit condition, Byte yes, Byte no);
  cpu::Sum<Byte, Bit> add_with_carry(Byte left, Byte right, Bit carry_in);
  cpu::Sum<Byte, Bit> subtract_with_borrow(Byte left, Byte right, Bit carry_in) {
    return add_with_carry(left, bit_xor(right, byte(0xFF)), carry_in);
  }
  Byte add(Byte left, Byte right) { return add_with_carry(left, right, bit(false)).value; }
  Byte sub(Byte left, Byte right) { return subtract_with_borrow(left, right, bit(true)).value; }
  Word index(Word base, Byte offset);
  static cpu::Rotated<Byte, Bit> rotate_left(Byte value, Bit carry_in) {
    return {each_bit([&](std::size_t at) { return at == 0 ? carry_in : value[at - 1]; }), value.back()};
  }
  static cpu::Rotated<Byte, Bit> rotate_right(Byte value, Bit carry_in) {
    return {each_bit([&](std::size_t at) { return at == 7 ? carry_in : value[at + 1]; }), value.front()};
  }

  Byte fetch(unsigned offset) const { return byte(instruction_.bytes[offset]); }
  Word address_of(unsigned offset) const { return word(instruction_.address + offset); }
  Byte read(Word address, cpu::Purpose purpose);
  void write(Word address, Byte value, cpu::Purpose /*purpose*/) {
    effects_.accesses.push_back({address, value, true});
  }
  void spend(unsigned cycles) { effects_.cycles += cycles; }
  void spend_if_page_crossed(Word base, Byte offset) {
    effects_.crosses_page = add_with_carry(low(base), offset, bit(false)).carry;
  }
  /// The caller works out where control goes.
  void jump(Word /*target*/) {}
  void branch(Bit is_taken, Word /*target*/, Bit /*crosses_page*/) { effects_.branches = is_taken; }

 private:
  template <typename Make>
  static Byte each_bit(Make make) {
    Byte result;
    for (std::size_t at = 0; at < result.size(); ++at) result[at] = make(at);
    return result;
  }
  Byte unknown();
  Bit both(Bit one, Bit other) { return formulas_->both(one, other); }
  Bit differ(Bit one, Bit other) { return both(either(one, other), negate(both(one, other))); }

  Formulas* formulas_;
  cpu::Variant variant_;
  Bit decimal_;
  Bit interrupt_disable_{};
  cpu::Encoded instruction_{};
  std::vector<Byte>* read_values_ = nullptr;
  Effects effects_;
};

}  // namespace test65::run
