#pragma once

// Appends operations to a region. It folds constants and reuses recent results as it goes.

#include <utility>
#include <vector>

#include "jit/ir.h"

namespace test65::jit {

/// A byte as another byte plus a constant, which may be zero.
struct Displaced {
  Value root;
  unsigned addend = 0;

  bool operator==(const Displaced&) const = default;
};

class Builder {
 public:
  using Bit = Value;
  using Byte = Value;
  using Word = Value;

  explicit Builder(Region& region) : region_(region) {}

  void begin_block(std::uint8_t rarity);
  /// Comes before the block's other operations.
  Value parameter(Type type);
  void end_block(const Edge& edge);

  /// Leaves along the edge if `condition` is `when`. Returns false if that is always so: then the block has ended.
  bool leave_if(Value condition, bool when, const Edge& edge);

  /// The bit, or its constant value if a branch above has settled it.
  Value settled(Value bit) const;
  /// The slots as they are where `condition` is `when`.
  SlotValues settled(SlotValues slots, Value condition, bool when) const;

  Value emit(const Operation& operation);
  Value emit(Operation operation, const Edge& edge);
  /// For an operation without effect, whose result depends only on its arguments.
  Value emit_pure(const Operation& operation);

  /// Null unless the value is the result of such an operation.
  const Operation* defined_by(Value value, Code code) const;
  /// For an operation that is completed by later ones.
  Operation& operation_of(Value result) { return region_.operations[result.operation()]; }
  /// How many operations have been emitted.
  std::size_t size() const { return region_.operations.size(); }
  bool fits_byte(Value value) const;
  Displaced displaced(Value byte) const;

  static Value bit(bool value) { return Value::constant(value ? 1 : 0); }
  static Value byte(unsigned value) { return Value::constant(value & 0xFF); }
  static Value word(unsigned value) { return Value::constant(value); }
  static Value widen(Value byte) { return byte; }

  Value add(Value left, Value right);
  Value sub(Value left, Value right);
  Value bit_and(Value left, Value right);
  Value bit_or(Value left, Value right);
  Value bit_xor(Value left, Value right);
  cpu::Sum<Value, Value> add_with_carry(Value left, Value right, Value carry);
  cpu::Sum<Value, Value> subtract_with_borrow(Value left, Value right, Value carry);
  cpu::Rotated<Value, Value> rotate_left(Value value, Value carry);
  cpu::Rotated<Value, Value> rotate_right(Value value, Value carry);
  Value any_set(Value value, unsigned mask);
  Value equals(Value value, unsigned number);
  Value negate(Value bit);
  Value either(Value one, Value other);
  Value select(Value condition, Value yes, Value no, Type type = Type::byte);
  Value join(Value low, Value high);
  Value low(Value word);
  Value high(Value word);
  Value index(Value base, Value offset);
  Value offset(Value base, Value distance);

  /// The latest results that make up addresses. They are worth reusing from far back, and from earlier blocks.
  std::vector<Value> address_parts;

 private:
  Value shift(Code code, Value value, unsigned count);
  Value bit_as_mask(Value bit, unsigned mask);
  Value address_part(Code code, Value first, Value second = {});
  Value pure(Code code, Type type, Value first, Value second = {}, Value third = {});
  cpu::Sum<Value, Value> sum(Code code, Value left, Value right, Value carry);
  cpu::Rotated<Value, Value> rotate(Code code, Value value, Value carry);

  Region& region_;
  std::vector<std::pair<Value, bool>> settled_bits_;
};

}  // namespace test65::jit
