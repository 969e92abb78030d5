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

}  // namespace

std::uint8_t Evaluator::as_byte(std::int64_t value, const Span& span) {
  if (value < -0x80 || value > 0xFF)
    throw Fault{span, format("is {}, which does not fit in a byte", hex_and_decimal(value))};
  return static_cast<std::uint8_t>(value);
}

std::uint16_t Evaluator::as_word(std::int64_t value, const Span& span) {
  if (value < -0x8000 || value > 0xFFFF) {
    throw Fault{span, format("is {}, which does not fit in a word", hex_and_decimal(value, 4))};
  }
  return static_cast<std::uint16_t>(value);
}

void Evaluator::check_range(std::uint16_t address, std::uint64_t size, const Span& span) {
  if (address + size <= cpu::address_count) return;
  throw Fault{span, format("runs past $FFFF: {} bytes from {}", size, hex_and_decimal(address, 4))};
}

std::uint16_t Evaluator::address(const Expression& expression) {
  const std::int64_t number = value(expression);
  if (number < 0 || number > 0xFFFF) {
    throw Fault{expression.span, format("is {}, which is not an address ($0000-$FFFF)", hex_and_decimal(number, 4))};
  }
  return static_cast<std::uint16_t>(number);
}

std::uint64_t Evaluator::size(const Expression& expression) {
  const std::int64_t number = value(expression);
  if (number < 0) throw Fault{expression.span, format("is {}, but a size cannot be negative", number)};
  return static_cast<std::uint64_t>(number);
}

std::int64_t Evaluator::value(const Expression& expression) {
  using Kind = Expression::Kind;
  const auto& operands = expression.operands;
  switch (expression.kind) {
    case Kind::constant: return expression.number;
    case Kind::processor_register: return register_value(expression.name);
    case Kind::cycles: return static_cast<std::int64_t>(backend_.cycles());
    case Kind::low_byte: return model::low_byte_of(value(*operands[0]));
    case Kind::high_byte: return model::high_byte_of(value(*operands[0]));
    case Kind::memory_byte: return backend_.read(address(*operands[0]));
    case Kind::memory_word: return word_at(expression);
    case Kind::range_is_filled: return is_filled(expression) ? 1 : 0;
    case Kind::ranges_match: return ranges_match(expression) ? 1 : 0;
    case Kind::both: return value(*operands[0]) != 0 && value(*operands[1]) != 0 ? 1 : 0;
    case Kind::either: return value(*operands[0]) != 0 || value(*operands[1]) != 0 ? 1 : 0;
    case Kind::timed_out: return timed_out_ ? 1 : 0;
    case Kind::final_byte: return backend_.final_byte(address(*operands[0]));
    case Kind::read_count: return static_cast<std::int64_t>(backend_.accesses(address(*operands[0])).reads);
    case Kind::write_count: return static_cast<std::int64_t>(backend_.accesses(address(*operands[0])).writes);
    case Kind::written_byte: return backend_.accesses(address(*operands[0])).written.rbegin()[expression.number];
    case Kind::register_reads:
    case Kind::register_writes: return register_uses(expression);
    case Kind::binary: break;
  }
  const std::int64_t left = value(*operands[0]);
  const std::optional<std::int64_t> result = model::apply(expression.op, left, value(*operands[1]));
  if (!result) throw Fault{expression.span, format("divides {} by zero", left)};
  return *result;
}

std::int64_t Evaluator::register_value(Register name) {
  cpu::Registers registers = backend_.registers();
  if (name == Register::brk) return break_flag_ ? 1 : 0;
  if (model::is_flag(name)) return (registers.p & flag_mask(name)) != 0 ? 1 : 0;
  registers.p |= cpu::flag::brk;
  return byte_of(registers, name);
}

void Evaluator::assign(Register name, const Expression& source) {
  cpu::Registers registers = backend_.registers();
  if (model::is_flag(name)) {
    const bool is_set = value(source) != 0;
    registers.p = static_cast<std::uint8_t>(is_set ? registers.p | flag_mask(name) : registers.p & ~flag_mask(name));
    if (name == Register::brk) break_flag_ = is_set;
  } else {
    byte_of(registers, name) = byte(source);
  }
  backend_.set_registers(registers);
}

std::int64_t Evaluator::register_uses(const Expression& expression) {
  const auto uses = expression.kind == Expression::Kind::register_reads ? reads_register : writes_register;
  const std::span<const std::uint64_t> counts = backend_.opcode_counts();
  const cpu::OpcodeTable& table = cpu::opcode_table(backend_.variant());
  std::uint64_t total = 0;
  for (std::size_t opcode = 0; opcode < counts.size(); ++opcode) {
    if (counts[opcode] != 0 && uses(table[opcode], expression.name)) total += counts[opcode];
  }
  return static_cast<std::int64_t>(total);
}

std::int64_t Evaluator::word_at(const Expression& expression) {
  const std::uint16_t low = address(*expression.operands[0]);
  check_range(low, 2, expression.span);
  return backend_.read(low) | backend_.read(low + 1U) << 8;
}

bool Evaluator::is_filled(const Expression& check) {
  const std::uint16_t start = address(*check.operands[0]);
  const std::uint64_t count = size(*check.operands[1]);
  const std::uint8_t wanted = byte(*check.operands[2]);
  check_range(start, count, check.span);
  for (std::uint64_t offset = 0; offset < count; ++offset) {
    const auto at = static_cast<std::uint16_t>(start + offset);
    if (const std::uint8_t found = backend_.read(at); found != wanted) {
      mismatch_ = {&check, at, found, wanted};
      return false;
    }
  }
  return true;
}

bool Evaluator::ranges_match(const Expression& check) {
  const std::uint16_t one = address(*check.operands[0]);
  const std::uint16_t other = address(*check.operands[1]);
  const std::uint64_t count = size(*check.operands[2]);
  check_range(std::max(one, other), count, check.span);
  for (std::uint64_t offset = 0; offset < count; ++offset) {
    const auto at = static_cast<std::uint16_t>(one + offset);
    const auto other_at = static_cast<std::uint16_t>(other + offset);
    const std::uint8_t found = backend_.read(at);
    if (const std::uint8_t wanted = backend_.read(other_at); found != wanted) {
      mismatch_ = {&check, at, found, wanted, other_at};
      return false;
    }
  }
  return true;
}

}  // namespace test65::run
