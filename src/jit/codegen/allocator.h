#pragma once

// Keeps track of where each value is while a region's code is written: in a register, on the stack or, for a bit, in
// the host's flags. A bit stays in the flags until something is about to overwrite them, so a chain of carries needs no
// register at all. The first edge to a block decides where its values are, and later edges move them there.
// Nothing that it emits changes the flags.

#include <bitset>
#include <optional>
#include <vector>

#include "jit/codegen/liveness.h"
#include "jit/codegen/places.h"

namespace test65::jit::codegen {

class Allocator {
 public:
  Allocator(Mover& mover, const Convention& convention, const Region& region);

  void begin_block(std::size_t block);
  void begin_operation(std::size_t index);
  /// Frees what the operation used for the last time.
  void end_operation();

  /// The place that is quickest to get the value from.
  Place place_of(Value value) const;
  std::optional<Condition> condition_of(Value bit) const;
  /// Whether a later operation needs the value.
  bool outlives(Value value) const { return !value.is_constant() && last_use_[value.operation()] > current_; }
  bool result_is_used() const { return outlives(Value::result_of(current_)); }
  bool is_free(Register reg) const { return holders_[reg] == nobody; }

  /// A register with the value, to be left unchanged.
  Register use(Value value);

  /// A register that is free to use until the operation ends.
  Register borrow();

  /// A register for the result. It may be that of an argument which is not needed again, so it must be written last.
  Register define();
  /// A register for the result that starts as a copy of `value`, and is no other argument's.
  Register define_from(Value value);
  void define_as(Condition condition) { note_condition(Value::result_of(current_), condition); }
  /// Leaves the result of a load where it is in the State, unless that could change before its last use.
  bool define_in_field(std::uint32_t offset);

  /// Declares that the flags now hold the bit as well.
  void note_condition(Value bit, Condition condition);
  /// Whether the flags hold the only copy of a bit that is needed later.
  bool flags_are_needed() const;
  /// Saves such bits, and those of the operation's edge, before all flags but those `kept` are overwritten.
  void release_flags(std::initializer_list<Condition> kept = {});
  /// Declares that the sign and zero flags now describe the result.
  void flags_describe_result() { described_ = Value::result_of(current_); }
  bool flags_describe(Value value) const { return described_ == value; }

  /// Appends what an inner edge must move, all at once, to where its block expects it.
  void plan_arrival(const Edge& edge, std::vector<Move>& moves);

  /// If so, the code is wrong.
  bool is_out_of_spills() const { return spills_taken_ > spill_count; }

 private:
  static constexpr std::uint16_t nobody = 0xFFFF;

  /// A value can be in several places at once.
  struct Location {
    Register reg = no_register;
    bool is_spilled = false;
    std::optional<Condition> condition{};
    std::uint32_t field = 0;
  };
  /// Where a block expects a value.
  struct Expected {
    std::uint16_t value = 0;
    Register reg = no_register;
    bool is_spilled = false;
  };
  /// The register that a value had best be in: the home of a slot, or that of the parameter which it becomes.
  struct Wish {
    Register reg = no_register;
    std::uint16_t parameter = nobody;
  };

  void make_wishes();
  Register wish_of(std::size_t value) const;
  void choose_expected(const Edge& edge);
  void share_registers(std::size_t head, const std::vector<Expected>& expected,
                       std::vector<bool>& wants_register) const;
  Place source_of(const Argument& argument) const;
  Place spill_of(std::size_t value);
  Register take(Register wanted);
  Register evict();
  void assign(std::size_t value, Register reg);
  bool is_only_in_flags(std::size_t value) const;

  Mover& mover_;
  const Convention& convention_;
  const Region& region_;
  Liveness liveness_;
  std::vector<Location> locations_;
  /// Within the current block.
  std::vector<std::uint16_t> last_use_;
  std::vector<Wish> wishes_;
  /// A value keeps its spill slot throughout the region. Zero until it has one.
  std::vector<std::uint16_t> spills_;
  std::size_t spills_taken_ = 1;
  /// For each block, its live parameters and then the other values, once an edge has led there.
  std::vector<std::optional<std::vector<Expected>>> expected_;
  std::array<std::uint16_t, max_registers> holders_{};
  std::bitset<max_registers> in_use_now_;
  std::vector<std::size_t> in_flags_;
  std::optional<Value> described_;
  std::size_t current_ = 0;
};

}  // namespace test65::jit::codegen
