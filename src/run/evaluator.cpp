#include "run/evaluator.h"

#include "base/format.h"
#include "run/register_use.h"

namespace test65::run {

using model::Expression;
using model::Register;

namespace {

std::uint8_t flag_mask(Register flag) {
  switch (flag) {
    case Register::carry: return cpu::flag::carry;
    case Register::zero: return cpu::flag::zero;
    case Register::negative: return cpu::flag::negative;
    case Register::overflow: return cpu::flag::overflow;
    case Register::decimal: return cpu::flag::decimal;
    case Register::interrupt_disable: return cpu::flag::interrupt_disable;
    default: return 0;
  }
}

std::uint8_t& byte_of(cpu::Registers& registers, Register name) {
  switch (name) {
    case Register::a: return registers.a;
    case Register::x: return registers.x;
    case Register::y: return registers.y;
    case Register::stack_pointer: return registers.s;
    default: return registers.p;
  }
}

std::string refusal(model::Operator op, std::int64_t left, std::int64_t right) {
  switch (op) {
    case model::Operator::divide: return format("divides {} by zero", left);
    case model::Operator::modulo: return format("needs a modulus above 0, not {}", right);
    case model::Operator::to_bcd: return format("has no BCD form for {}", left);
    case model::Operator::from_bcd: return format("takes {}, which is not BCD", hex_and_decimal(left));
    default: return format("shifts by {}, which is outside 0..63", right);
  }
}

[[noreturn, gnu::noinline]] void refuse_operands(const Expression& expression, std::int64_t left, std::int64_t right) {
  throw Fault{expression.span, refusal(expression.op, left, right)};
}

constexpr bool is_plain_byte(Register name) { return name <= Register::stack_pointer; }

}  // namespace

std::uint8_t register_value(cpu::Registers registers, Register name) {
  if (model::is_flag(name)) return (registers.p & flag_mask(name)) != 0 ? 1 : 0;
  registers.p |= cpu::flag::brk;
  return byte_of(registers, name);
}

Evaluator::Encoded Evaluator::encode(std::int64_t value, std::size_t size, const Span& span) {
  check_fits(value, size, span);
  Encoded encoded{};
  for (std::size_t index = 0; index < size; ++index) encoded[index] = static_cast<std::uint8_t>(value >> (8 * index));
  return encoded;
}

void Evaluator::refuse_range(std::uint16_t address, std::uint64_t size, const Span& span) {
  throw Fault{span, format("runs past $FFFF: {} bytes from {}", size, hex_and_decimal(address, 4))};
}

void Evaluator::refuse_address(std::int64_t number, const Span& span) {
  throw Fault{span, format("is {}, which is not an address ($0000-$FFFF)", hex_and_decimal(number, 4))};
}

void Evaluator::refuse_value(std::int64_t value, std::size_t size, const Span& span) {
  throw Fault{span, format("is {}, which does not fit in {}", hex_and_decimal(value, 2 * static_cast<int>(size)),
                           size == 1   ? "a byte"
                           : size == 2 ? "a word"
                                       : "32 bits")};
}

std::uint8_t Evaluator::byte(const Expression& expression) {
  const std::int64_t number = value(expression);
  check_fits(number, 1, expression.span);
  return static_cast<std::uint8_t>(number);
}

std::uint64_t Evaluator::size(const Expression& expression) {
  const std::int64_t number = value(expression);
  if (number < 0) throw Fault{expression.span, format("is {}, but a size cannot be negative", number)};
  return static_cast<std::uint64_t>(number);
}

Bytes Evaluator::bytes(const model::Items& items) {
  Bytes result;
  for (const model::Item& item : items.list) {
    if (item.bytes) {
      result.insert(result.end(), item.bytes->begin(), item.bytes->end());
    } else {
      result.push_back(byte(*item.value));
    }
  }
  return result;
}

std::int64_t Evaluator::other_value(const Expression& expression) {
  using Kind = Expression::Kind;
  const auto& operands = expression.operands;
  const auto index = static_cast<std::size_t>(expression.number);
  switch (expression.kind) {
    case Kind::constant:
    case Kind::variable:
    case Kind::binary: return value(expression);
    case Kind::processor_register: return read_register(expression.name);
    case Kind::cycles: return static_cast<std::int64_t>(backend_->cycles());
    case Kind::low_byte: return model::low_byte_of(value(*operands[0]));
    case Kind::high_byte: return model::high_byte_of(value(*operands[0]));
    case Kind::memory_byte: return backend_->read(address(*operands[0]));
    case Kind::memory_word: return number_at(expression, 2);
    case Kind::memory_double_word: return number_at(expression, 4);
    case Kind::call: return call(expression);
    case Kind::parameter: return parameters_[first_parameter_ + index];
    case Kind::choice: return value(*operands[value(*operands[0]) != 0 ? 1 : 2]);
    case Kind::pick: return pick(expression);
    case Kind::stack_depth: return notes_.stack_depth;
    case Kind::range_is_filled:
    case Kind::ranges_match:
    case Kind::memory_matches:
    case Kind::writes_match:
    case Kind::arrivals_match: return rows_match(expression);
    case Kind::both: return value(*operands[0]) != 0 && value(*operands[1]) != 0 ? 1 : 0;
    case Kind::either: return value(*operands[0]) != 0 || value(*operands[1]) != 0 ? 1 : 0;
    case Kind::negation: return value(*operands[0]) == 0 ? 1 : 0;
    case Kind::timed_out: return notes_.timed_out ? 1 : 0;
    case Kind::final_byte: return backend_->final_byte(address(*operands[0]));
    case Kind::read_count: return static_cast<std::int64_t>(accesses(expression).reads);
    case Kind::write_count: return static_cast<std::int64_t>(accesses(expression).writes);
    case Kind::arrival_count: return static_cast<std::int64_t>(accesses(expression).arrivals);
    case Kind::written_byte: return accesses(expression).last_writes.rbegin()[expression.number];
    case Kind::register_reads:
    case Kind::register_writes: return register_uses(expression);
  }
  return 0;
}

std::int64_t Evaluator::read_register(Register name) {
  if (is_plain_byte(name)) return backend_->byte_register(name);
  return name == Register::brk ? std::int64_t{notes_.break_flag} : register_value(backend_->registers(), name);
}

[[gnu::noinline]] std::int64_t Evaluator::rows_match(const Expression& check) { return rows(check).match() ? 1 : 0; }

std::int64_t Evaluator::binary(const Expression& expression) {
  const std::int64_t left = value(*expression.operands[0]);
  const std::int64_t right = value(*expression.operands[1]);
  if (std::optional<std::int64_t> result = model::apply(expression.op, left, right)) return *result;
  refuse_operands(expression, left, right);
}

std::int64_t Evaluator::call(const Expression& expression) {
  const std::size_t first = parameters_.size();
  for (const model::Item& item : expression.items->list) parameters_.push_back(value(*item.value));
  const std::size_t outer = std::exchange(first_parameter_, first);
  const std::int64_t result = value(*expression.operands[0]);
  first_parameter_ = outer;
  parameters_.resize(first);
  return result;
}

std::int64_t Evaluator::pick(const Expression& expression) {
  const std::int64_t wanted = value(*expression.operands[0]);
  auto index = static_cast<std::uint64_t>(wanted);
  for (const model::Item& item : expression.items->list) {
    if (index < item.size()) return item.bytes ? (*item.bytes)[index] : value(*item.value);
    index -= item.size();
  }
  throw Fault{expression.operands[0]->span,
              format("is {}, but the list has {}", wanted, counted(expression.items->size(), "value"))};
}

const backend::Accesses& Evaluator::accesses(const Expression& expression) {
  const bool has_bank =
      expression.kind == Expression::Kind::arrival_count || expression.kind == Expression::Kind::arrivals_match;
  return backend_->accesses(address(*expression.operands[0]),
                            has_bank ? static_cast<model::Bank>(expression.number) : model::any_bank);
}

void Evaluator::assign(Register name, const Expression& source) {
  if (is_plain_byte(name)) return backend_->set_byte_register(name, byte(source));
  const bool is_set = value(source) != 0;
  cpu::Registers registers = backend_->registers();
  registers.p = static_cast<std::uint8_t>(is_set ? registers.p | flag_mask(name) : registers.p & ~flag_mask(name));
  if (name == Register::brk) notes_.break_flag = is_set;
  backend_->set_registers(registers);
}

std::int64_t Evaluator::register_uses(const Expression& expression) {
  const auto uses = expression.kind == Expression::Kind::register_reads ? reads_register : writes_register;
  const std::span<const std::uint64_t> counts = backend_->opcode_counts();
  const cpu::OpcodeTable& table = cpu::opcode_table(backend_->variant());
  std::uint64_t total = 0;
  for (std::size_t opcode = 0; opcode < counts.size(); ++opcode) {
    if (counts[opcode] != 0 && uses(table[opcode], expression.name)) total += counts[opcode];
  }
  return static_cast<std::int64_t>(total);
}

Bytes Evaluator::memory(std::uint16_t start, std::uint64_t size, const Span& span) {
  check_range(start, size, span);
  Bytes found(size);
  for (std::uint8_t& found_byte : found) found_byte = backend_->read(start++);
  return found;
}

inline std::int64_t Evaluator::number_at(const Expression& expression, std::size_t size) {
  const std::uint16_t start = address(*expression.operands[0]);
  check_range(start, size, expression.span);
  return backend_->read_number(start, size);
}

Rows Evaluator::rows(const Expression& check) {
  const std::uint16_t start = address(*check.operands[0]);
  if (check.kind == Expression::Kind::range_is_filled) {
    const Bytes found = memory(start, size(*check.operands[1]), check.span);
    return {found, Bytes(found.size(), byte(*check.operands[2])), start};
  }
  if (check.kind == Expression::Kind::ranges_match) {
    const std::uint16_t other = address(*check.operands[1]);
    const std::uint64_t count = size(*check.operands[2]);
    return {memory(start, count, check.span), memory(other, count, check.span), start, other};
  }
  const Bytes wanted = bytes(*check.items);
  if (check.kind == Expression::Kind::memory_matches) return {memory(start, wanted.size(), check.span), wanted, start};
  const backend::Accesses& seen = accesses(check);
  if (check.kind == Expression::Kind::writes_match)
    return {.found = seen.first_writes, .wanted = wanted, .found_count = seen.writes};
  Rows compared{.found = {}, .wanted = wanted, .found_count = seen.arrivals};
  for (const cpu::Registers& registers : seen.first_arrivals)
    compared.found.push_back(register_value(registers, check.name));
  return compared;
}

}  // namespace test65::run
