#pragma once

// The Core whose values are lanes. Running an instruction on it records that instruction's operations for a path.

#include "cpu/core.h"
#include "lanes/memory.h"

namespace test65::lanes {

class LaneCore {
 public:
  using Bit = Value;
  using Byte = Value;
  using Word = lanes::Word;

  LaneCore(Recording& recording, Memory& memory, Path& path,
           const std::vector<model::AddressRange>* allowed_writes = nullptr)
      : a(path.processor.a),
        x(path.processor.x),
        y(path.processor.y),
        s(path.processor.s),
        carry(path.processor.carry),
        overflow(path.processor.overflow),
        nz(path.processor.nz),
        recording_(recording),
        graph_(recording.graph),
        memory_(memory),
        path_(path),
        allowed_writes_(allowed_writes) {}

  Bit interrupt_disable() const { return path_.processor.interrupt_disable; }
  void set_interrupt_disable(Bit value) { path_.processor.interrupt_disable = value; }
  /// The flag must be the same in all lanes.
  bool decimal() const { return is(path_.processor.decimal, true); }
  void set_decimal(Bit value) { path_.processor.decimal = value; }
  bool adds_in_decimal() const { return decimal() && cpu::has_decimal_mode(recording_.start.variant); }
  bool is_cmos() const { return cpu::is_cmos(recording_.start.variant); }

  static Bit bit(bool value) { return lanes::bit(value); }
  static Byte byte(unsigned value) { return lanes::byte(value); }
  static Word word(unsigned value) { return Word::fixed(value); }
  static Word widen(Byte value) { return {value}; }
  static Word join(Byte low, Byte high) { return {low, high}; }
  static Byte low(const Word& word) { return word.low; }
  static Byte high(const Word& word) { return word.high; }
  Word index(const Word& base, Byte offset) { return memory_.index(base, offset); }

  Byte add(Byte left, Byte right) { return graph_.make(Op::add, left, right); }
  Byte sub(Byte left, Byte right) { return graph_.make(Op::subtract, left, right); }
  Byte bit_and(Byte left, Byte right) { return graph_.make(Op::bit_and, left, right); }
  Byte bit_or(Byte left, Byte right) { return graph_.make(Op::bit_or, left, right); }
  Byte bit_xor(Byte left, Byte right) { return graph_.make(Op::bit_xor, left, right); }
  Bit negate(Bit value) { return graph_.negate(value); }
  Bit either(Bit one, Bit other) { return graph_.either(one, other); }
  Byte select(Bit condition, Byte yes, Byte no) { return graph_.select(condition, yes, no); }
  Bit any_set(const Word& word, unsigned mask);
  cpu::Sum<Byte, Bit> add_with_carry(Byte left, Byte right, Bit carry_in);
  cpu::Sum<Byte, Bit> subtract_with_borrow(Byte left, Byte right, Bit carry_in);
  cpu::Rotated<Byte, Bit> rotate_left(Byte value, Bit carry_in);
  cpu::Rotated<Byte, Bit> rotate_right(Byte value, Bit carry_in);

  Word address_of(unsigned offset) const { return word(path_.pc + offset); }
  Byte fetch(unsigned offset) { return memory_.fetch(path_, static_cast<std::uint16_t>(path_.pc + offset)); }
  Byte read(const Word& address, cpu::Purpose /*purpose*/) { return memory_.read(path_, address); }
  void write(const Word& address, Byte value, cpu::Purpose purpose) {
    memory_.write(path_, address, value, purpose == cpu::Purpose::stack ? nullptr : allowed_writes_);
  }

  void spend(unsigned cycles) { path_.fixed_cycles += cycles; }
  void spend_if(Bit condition);
  void spend_if_page_crossed(const Word& base, Byte offset);

  void jump(const Word& address) { target = address; }
  void branch(Bit condition, const Word& address, Bit crosses) {
    taken = condition;
    target = address;
    crosses_page = crosses;
  }

  Byte& a;
  Byte& x;
  Byte& y;
  Byte& s;
  Bit& carry;
  Bit& overflow;
  Word& nz;
  /// Where a jump or a taken branch leads.
  Word target{};
  Bit taken{};
  Bit crosses_page{};

 private:
  Bit any_of(Byte value, unsigned mask);

  Recording& recording_;
  Graph& graph_;
  Memory& memory_;
  Path& path_;
  const std::vector<model::AddressRange>* allowed_writes_;
};

}  // namespace test65::lanes
