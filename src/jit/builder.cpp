#include "jit/builder.h"

#include <algorithm>
#include <bit>

#include "cpu/scalar_values.h"

namespace test65::jit {
namespace {

using Scalar = cpu::ScalarValues;

/// How far back a result is reused. It also bounds how many values can be alive at once.
constexpr std::size_t reuse_window = 40;
constexpr std::size_t max_address_parts = 10;

std::uint8_t as_byte(Value constant) { return static_cast<std::uint8_t>(constant.number()); }

/// Puts the constant of a commutative operation on the right, and says whether both are constants.
bool order_constants(Value& left, Value& right) {
  if (left.is_constant()) std::swap(left, right);
  return left.is_constant();
}

cpu::Sum<Value, Value> as_values(cpu::Sum<std::uint8_t, bool> sum) {
  return {Builder::byte(sum.value), Builder::bit(sum.carry), Builder::bit(sum.overflow)};
}

}  // namespace

void Builder::begin_block(std::uint8_t rarity) {
  region_.blocks.push_back({.begin = static_cast<std::uint32_t>(size()), .rarity = rarity});
  settled_bits_.clear();
}

Value Builder::parameter(Type type) {
  ++region_.blocks.back().parameters;
  return emit({.code = Code::parameter, .type = type});
}

void Builder::end_block(const Edge& edge) {
  emit({.code = Code::jump}, edge);
  region_.blocks.back().end = static_cast<std::uint32_t>(region_.operations.size());
}

bool Builder::leave_if(Value condition, bool when, const Edge& edge) {
  if (const Operation* negation = defined_by(condition, Code::negate)) {
    return leave_if(negation->arguments[0], !when, edge);
  }
  condition = settled(condition);
  if (condition == bit(when)) {
    end_block(edge);
    return false;
  }
  if (!condition.is_constant()) {
    emit({.code = Code::branch, .number = when ? 1U : 0U, .arguments = {condition}}, edge);
    settled_bits_.emplace_back(condition, !when);
  }
  return true;
}

SlotValues Builder::settled(SlotValues slots, Value condition, bool when) const {
  if (const Operation* negation = defined_by(condition, Code::negate)) {
    return settled(slots, negation->arguments[0], !when);
  }
  if (!condition.is_constant()) std::ranges::replace(slots, condition, bit(when));
  return slots;
}

Value Builder::settled(Value bit) const {
  if (const Operation* negation = defined_by(bit, Code::negate)) {
    const Value opposite = settled(negation->arguments[0]);
    return opposite.is_constant() ? Builder::bit(opposite.is(0)) : bit;
  }
  const auto found = std::ranges::find(settled_bits_, bit, &std::pair<Value, bool>::first);
  return found == settled_bits_.end() ? bit : Builder::bit(found->second);
}

Value Builder::emit(const Operation& operation) {
  region_.operations.push_back(operation);
  return Value::result_of(region_.operations.size() - 1);
}

Value Builder::emit(Operation operation, const Edge& edge) {
  operation.edge = static_cast<std::uint16_t>(region_.edges.size());
  region_.edges.push_back(edge);
  return emit(operation);
}

Value Builder::emit_pure(const Operation& operation) {
  const std::size_t end = region_.operations.size();
  const std::size_t begin = end - std::min(reuse_window, end - region_.blocks.back().begin);
  for (std::size_t at = end; at-- > begin;) {
    const Operation& earlier = region_.operations[at];
    if (earlier.code == operation.code && earlier.arguments == operation.arguments &&
        earlier.number == operation.number) {
      return Value::result_of(at);
    }
  }
  return emit(operation);
}

Value Builder::pure(Code code, Type type, Value first, Value second, Value third) {
  return emit_pure({.code = code, .type = type, .arguments = {first, second, third}});
}

Value Builder::address_part(Code code, Value first, Value second) {
  const Operation wanted{.code = code, .type = Type::word, .arguments = {first, second}};
  const auto found = std::ranges::find_if(address_parts, [&](Value part) {
    return operation_of(part).code == code && operation_of(part).arguments == wanted.arguments;
  });
  const Value result = found != address_parts.end() ? *found : emit(wanted);
  if (found != address_parts.end()) address_parts.erase(found);
  if (address_parts.size() == max_address_parts) address_parts.erase(address_parts.begin());
  return address_parts.emplace_back(result);
}

const Operation* Builder::defined_by(Value value, Code code) const {
  if (value.is_constant()) return nullptr;
  const Operation& operation = region_.operations[value.operation()];
  return operation.code == code ? &operation : nullptr;
}

bool Builder::fits_byte(Value value) const {
  return value.is_constant() ? value.number() <= 0xFF : region_.operations[value.operation()].type == Type::byte;
}

Displaced Builder::displaced(Value byte) const {
  const Operation* sum = defined_by(byte, Code::add);
  if (sum != nullptr && sum->arguments[1].is_constant() && !sum->is_tested)
    return {sum->arguments[0], sum->arguments[1].number()};
  return {byte, 0};
}

Value Builder::add(Value left, Value right) {
  if (order_constants(left, right)) return byte(left.number() + right.number());
  if (!right.is_constant()) return pure(Code::add, Type::byte, left, right);
  const Displaced inner = displaced(left);
  const Value addend = byte(inner.addend + right.number());
  return addend.is(0) ? inner.root : pure(Code::add, Type::byte, inner.root, addend);
}

Value Builder::sub(Value left, Value right) {
  return right.is_constant() ? add(left, byte(0 - right.number())) : pure(Code::sub, Type::byte, left, right);
}

Value Builder::bit_and(Value left, Value right) {
  if (order_constants(left, right)) return byte(left.number() & right.number());
  if (right.is(0)) return right;
  return right.is(0xFF) ? left : pure(Code::bit_and, Type::byte, left, right);
}

Value Builder::bit_or(Value left, Value right) {
  if (order_constants(left, right)) return byte(left.number() | right.number());
  return right.is(0) ? left : pure(Code::bit_or, Type::byte, left, right);
}

Value Builder::bit_xor(Value left, Value right) {
  if (order_constants(left, right)) return byte(left.number() ^ right.number());
  return right.is(0) ? left : pure(Code::bit_xor, Type::byte, left, right);
}

cpu::Sum<Value, Value> Builder::sum(Code code, Value left, Value right, Value carry) {
  const Value value = pure(code, Type::byte, left, right, carry);
  // If the sum was reused, so are these, which come after it.
  const Value carry_out = pure(Code::carry_out, Type::bit, value);
  return {value, carry_out, pure(Code::overflow_out, Type::bit, value)};
}

cpu::Sum<Value, Value> Builder::add_with_carry(Value left, Value right, Value carry) {
  if (order_constants(left, right) && carry.is_constant()) {
    return as_values(Scalar::add_with_carry(as_byte(left), as_byte(right), carry.is(1)));
  }
  return sum(Code::add_with_carry, left, right, carry);
}

cpu::Sum<Value, Value> Builder::subtract_with_borrow(Value left, Value right, Value carry) {
  if (left.is_constant() && right.is_constant() && carry.is_constant()) {
    return as_values(Scalar::subtract_with_borrow(as_byte(left), as_byte(right), carry.is(1)));
  }
  return sum(Code::subtract_with_borrow, left, right, carry);
}

cpu::Rotated<Value, Value> Builder::rotate(Code code, Value value, Value carry) {
  if (value.is_constant() && carry.is_constant()) {
    const auto result = code == Code::rotate_left ? Scalar::rotate_left(as_byte(value), carry.is(1))
                                                  : Scalar::rotate_right(as_byte(value), carry.is(1));
    return {byte(result.value), bit(result.carry)};
  }
  // Of several shifts in a row, usually only the last one's carry is used.
  if (const Operation* earlier = defined_by(value, code);
      earlier != nullptr && earlier->arguments[1].is(0) && carry.is(0)) {
    const Code plain = code == Code::rotate_left ? Code::shift_left : Code::shift_right;
    const Operation* run = defined_by(earlier->arguments[0], plain);
    if (run == nullptr || run->number < 7) {
      value =
          run != nullptr ? shift(plain, run->arguments[0], run->number + 1) : shift(plain, earlier->arguments[0], 1);
    }
  }
  const Value result = pure(code, Type::byte, value, carry);
  return {result, pure(Code::carry_out, Type::bit, result)};
}

cpu::Rotated<Value, Value> Builder::rotate_left(Value value, Value carry) {
  return rotate(Code::rotate_left, value, carry);
}

cpu::Rotated<Value, Value> Builder::rotate_right(Value value, Value carry) {
  return rotate(Code::rotate_right, value, carry);
}

Value Builder::any_set(Value value, unsigned mask) {
  if (value.is_constant()) return bit((value.number() & mask) != 0);
  if (fits_byte(value)) mask &= 0xFF;
  operation_of(value).is_tested = true;
  if (const Operation* pair = defined_by(value, Code::join); pair != nullptr && mask <= 0xFF) {
    return any_set(pair->arguments[0], mask);
  }
  return emit_pure({.code = Code::any_set, .type = Type::bit, .number = mask, .arguments = {value}});
}

Value Builder::equals(Value value, unsigned number) {
  if (value.is_constant()) return bit(value.is(number));
  if (const Operation* sum = defined_by(value, Code::index); sum != nullptr && sum->arguments[1].is_constant()) {
    return equals(sum->arguments[0], (number - sum->arguments[1].number()) & 0xFFFF);
  }
  return emit_pure({.code = Code::equals, .type = Type::bit, .number = number, .arguments = {value}});
}

Value Builder::negate(Value bit) {
  if (bit.is_constant()) return Builder::bit(bit.is(0));
  const Operation* negation = defined_by(bit, Code::negate);
  return negation != nullptr ? negation->arguments[0] : pure(Code::negate, Type::bit, bit);
}

Value Builder::either(Value one, Value other) {
  order_constants(one, other);
  if (other.is_constant()) return other.is(0) ? one : other;
  return pure(Code::bit_or, Type::bit, one, other);
}

Value Builder::shift(Code code, Value value, unsigned count) {
  if (count == 0) return value;
  return emit_pure({.code = code, .type = Type::byte, .number = count, .arguments = {value}});
}

/// The mask, which has one bit, if the bit is set, and otherwise zero.
Value Builder::bit_as_mask(Value bit, unsigned mask) {
  if (const Operation* test = defined_by(bit, Code::any_set);
      test && test->number == mask && fits_byte(test->arguments[0])) {
    return bit_and(test->arguments[0], byte(mask));
  }
  return shift(Code::shift_left, pure(Code::low, Type::byte, bit), static_cast<unsigned>(std::countr_zero(mask)));
}

Value Builder::select(Value condition, Value yes, Value no, Type type) {
  if (condition.is_constant()) return condition.is(0) ? no : yes;
  if (const Operation* negation = defined_by(condition, Code::negate)) {
    return select(negation->arguments[0], no, yes, type);
  }
  if (yes == no) return yes;
  if (type == Type::bit && yes.is(1)) return either(condition, no);
  if (type == Type::bit && yes.is(0) && no.is(1)) return negate(condition);
  if (const Operation* inner = defined_by(no, Code::select); inner != nullptr && inner->arguments[1] == yes) {
    const Value otherwise = inner->arguments[2];
    return select(either(condition, inner->arguments[0]), yes, otherwise, type);
  }
  if (type != Type::bit && yes.is_constant() && no.is_constant() && std::has_single_bit(yes.number() ^ no.number()) &&
      fits_byte(yes) && fits_byte(no)) {
    const unsigned mask = yes.number() ^ no.number();
    return bit_xor(bit_as_mask(condition, mask), no);
  }
  if (type == Type::word && fits_byte(yes) && fits_byte(no)) type = Type::byte;
  return emit_pure({.code = Code::select, .type = type, .number = unsigned(type), .arguments = {condition, yes, no}});
}

Value Builder::join(Value low, Value high) {
  if (high.is(0)) return low;
  const Value page = high.is_constant() ? word(high.number() << 8) : address_part(Code::page, high);
  if (low.is_constant() && page.is_constant()) return word(page.number() + low.number());
  if (page.is_constant()) return pure(Code::join, Type::word, low, page);
  return low.is(0) ? page : address_part(Code::join, low, page);
}

Value Builder::low(Value word) {
  if (word.is_constant()) return byte(word.number());
  if (const Operation* pair = defined_by(word, Code::join)) return pair->arguments[0];
  if (defined_by(word, Code::page) != nullptr) return byte(0);
  return fits_byte(word) ? word : pure(Code::low, Type::byte, word);
}

Value Builder::high(Value word) {
  if (word.is_constant()) return byte(word.number() >> 8);
  if (const Operation* pair = defined_by(word, Code::join)) return high(pair->arguments[1]);
  if (const Operation* page = defined_by(word, Code::page)) return page->arguments[0];
  return fits_byte(word) ? byte(0) : pure(Code::high, Type::byte, word);
}

Value Builder::index(Value base, Value offset) {
  if (base.is_constant() && offset.is_constant()) return word(base.number() + offset.number());
  return offset.is(0) ? base : pure(Code::index, Type::word, base, offset);
}

Value Builder::offset(Value base, Value distance) {
  if (order_constants(base, distance)) return word(base.number() + distance.number());
  return distance.is(0) ? base : pure(Code::offset, Type::word, base, distance);
}

}  // namespace test65::jit
