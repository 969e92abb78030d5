#pragma once

// The Core whose values are IR values. Running an instruction on it appends that instruction's operations, and leaves
// in `outcome` what the translator must turn into edges.

#include <cstddef>
#include <tuple>

#include "jit/memory_access.h"

namespace test65::jit {

class TranslatingCore : public Builder {
 public:
  struct Outcome {
    /// Where control goes, unless a branch is taken.
    Value next{};
    Value decimal{};
    Value taken{};
    Value target{};
    Value crosses_page{};
    /// The two bytes whose sum may cost a cycle.
    std::optional<std::pair<Value, Value>> may_cross{};
    /// A write that may be trapped, held back until the registers after the instruction are known.
    std::optional<Operation> last_write{};
  };

  /// Reads and writes V where it lies in the State.
  class OverflowFlag {
   public:
    explicit OverflowFlag(MemoryAccess& memory) : memory_(memory) {}
    // NOLINTBEGIN: instructions use it as they would a Value.
    operator Value() const { return memory_.load(overflow_flag); }
    Value operator=(Value value) const {
      memory_.store(overflow_flag, value);
      return value;
    }
    // NOLINTEND

   private:
    MemoryAccess& memory_;
  };

  TranslatingCore(Region& region, const cpu::State& state, const History& history, Assumptions& assumptions)
      : Builder(region), memory(*this, state, history, assumptions), variant_(state.variant) {}

  SlotValues slots() const { return {a, x, y, s, settled(carry), nz}; }
  void set_slots(const SlotValues& slots) { std::tie(a, x, y, s, carry, nz) = std::tuple_cat(slots); }

  void take_slots_as_parameters();

  void execute(std::uint16_t pc, bool decimal, const cpu::Instruction& row);

  /// Ways out of the region from here.
  Edge link(Value pc, bool decimal) const;
  Edge exit(Exit reason, std::uint16_t pc) const;

  /// Emits the write that is being held back, with no way to leave after it.
  void emit_last_write() {
    if (outcome.last_write) emit(*std::exchange(outcome.last_write, std::nullopt));
  }

  bool decimal() const { return decimal_; }
  bool adds_in_decimal() const { return decimal_ && cpu::has_decimal_mode(variant_); }
  bool is_cmos() const { return cpu::is_cmos(variant_); }

  Value interrupt_disable() {
    return emit({.code = Code::load, .type = Type::bit, .number = offsetof(cpu::State, interrupt_disable)});
  }
  void set_interrupt_disable(Value value) { store_flag(offsetof(cpu::State, interrupt_disable), value); }
  void set_decimal(Value value) {
    outcome.decimal = value;
    store_flag(offsetof(cpu::State, decimal), value);
  }

  Value address_of(unsigned offset) const { return word(pc_ + offset); }
  Value fetch(unsigned offset) {
    emit_last_write();
    return memory.fetch(static_cast<std::uint16_t>(pc_ + offset));
  }
  Value join(Value low, Value high) {
    const std::optional<Value> word = memory.reload_as_word(low, high);
    return word ? *word : Builder::join(low, high);
  }
  Value read(Value address, cpu::Purpose purpose) { return last_read_ = memory.read(address, purpose); }
  void write(Value address, Value value, cpu::Purpose purpose) {
    emit_last_write();
    outcome.last_write = memory.write(address, last_written_ = value, purpose);
  }

  void spend(unsigned count) { cycles += static_cast<std::int32_t>(count); }
  void spend(Value count) {
    if (count.is_constant()) {
      spend(count.number());
    } else {
      emit({.code = Code::spend, .arguments = {count}});
    }
  }
  void spend_if_page_crossed(Value base, Value offset) {
    const Value base_low = low(base);
    if (base_low.is_constant() && offset.is_constant()) {
      spend((base_low.number() + offset.number()) >> 8);
    } else if (!base_low.is(0) && !offset.is(0)) {
      outcome.may_cross = {base_low, offset};
      emit({.code = Code::spend_crossing, .arguments = {base_low.is_constant() ? base_low : base, offset}});
    }
  }

  void jump(Value target) { outcome.next = target; }
  void branch(Value taken, Value target, Value crosses_page) {
    outcome.taken = taken;
    outcome.target = target;
    outcome.crosses_page = crosses_page;
  }

  MemoryAccess memory;
  Value a;
  Value x;
  Value y;
  Value s;
  Value carry;
  OverflowFlag overflow{memory};
  Value nz;
  /// Spent on the way here, and not yet added to the count.
  std::int32_t cycles = 0;
  Outcome outcome;

 private:
  struct PushedFlags {
    Value status;
    Value carry;
    Value overflow;
    Value nz;
    bool decimal = false;
  };

  void calculate_in_decimal(bool subtracts, Value operand);
  void remember_pushed_flags();
  void recall_pushed_flags();

  void store_flag(std::uint32_t offset, Value value) {
    emit({.code = Code::store, .number = offset, .arguments = {Value(), value}});
  }

  cpu::Variant variant_;
  std::uint16_t pc_ = 0;
  bool decimal_ = false;
  Value last_read_;
  Value last_written_;
  std::vector<PushedFlags> pushed_flags_;
};

}  // namespace test65::jit
