#pragma once

// Works out a Plan's expressions on a back end's machine.

#include <optional>
#include <utility>

#include "backend/backend.h"
#include "model/results.h"

namespace test65::run {

/// Thrown to end a test.
struct Fault {
  Span span;
  std::string label;
  std::vector<std::string> notes{};
};

/// The two rows of bytes that a check compares.
struct Rows {
  Bytes found;
  Bytes wanted;
  /// Where they are, if they are in memory.
  std::optional<std::uint16_t> found_at{};
  std::optional<std::uint16_t> wanted_at{};
  /// More than `found` holds, where only the first of the program's writes or arrivals were kept.
  std::uint64_t found_count = found.size();

  bool match() const { return found_count == wanted.size() && found == wanted; }
};

constexpr bool is_check(const model::Expression& expression) {
  using Kind = model::Expression::Kind;
  return expression.kind >= Kind::range_is_filled && expression.kind <= Kind::arrivals_match;
}

/// Each method throws a Fault for a value that does not fit. A copy has its own variables.
class Evaluator {
 public:
  explicit Evaluator(backend::Backend& backend) : backend_(&backend) {}

  std::int64_t value(const model::Expression& expression) {
    using Kind = model::Expression::Kind;
    // The commonest kinds are spared the general function's cost of entry.
    if (expression.kind == Kind::constant) return expression.number;
    if (expression.kind == Kind::variable) return variables_[static_cast<std::size_t>(expression.number)];
    return expression.kind == Kind::binary ? binary(expression) : other_value(expression);
  }
  std::uint16_t address(const model::Expression& expression) {
    const std::int64_t number = value(expression);
    if (number < 0 || number > 0xFFFF) refuse_address(number, expression.span);
    return static_cast<std::uint16_t>(number);
  }
  std::uint8_t byte(const model::Expression& expression);
  /// Not negative.
  std::uint64_t size(const model::Expression& expression);
  Bytes bytes(const model::Items& items);
  Rows rows(const model::Expression& check);

  void assign(model::Register name, const model::Expression& source);
  void set(std::size_t slot, std::int64_t number) {
    if (slot >= variables_.size()) variables_.resize(slot + 1);
    variables_[slot] = number;
  }
  void note_call(const backend::CallResult& result) {
    notes_.timed_out = result.timed_out();
    notes_.stack_depth = result.stack_depth;
  }
  /// Goes back to an earlier copy. Variables need not, since only one statement sets each.
  void rewind_to(const Evaluator& earlier) { notes_ = earlier.notes_; }
  const std::vector<std::int64_t>& variables() const { return variables_; }

  /// Little-endian, with negative values in two's complement. The bytes past `size` are 0.
  using Encoded = std::array<std::uint8_t, 4>;
  static Encoded encode(std::int64_t value, std::size_t size, const Span& span);
  static void check_fits(std::int64_t value, std::size_t size, const Span& span) {
    const std::int64_t limit = std::int64_t{1} << (8 * size);
    if (value < -limit / 2 || value >= limit) refuse_value(value, size, span);
  }
  static void check_range(std::uint16_t address, std::uint64_t size, const Span& span) {
    if (address + size > cpu::address_count) refuse_range(address, size, span);
  }

 private:
  /// What statements have left that the machine does not hold.
  struct Notes {
    bool timed_out = false;
    bool break_flag = false;
    int stack_depth = 0;
  };

  [[noreturn]] static void refuse_address(std::int64_t number, const Span& span);
  [[noreturn]] static void refuse_value(std::int64_t value, std::size_t size, const Span& span);
  [[noreturn]] static void refuse_range(std::uint16_t address, std::uint64_t size, const Span& span);

  std::int64_t other_value(const model::Expression& expression);
  std::int64_t read_register(model::Register name);
  std::int64_t rows_match(const model::Expression& check);
  std::int64_t binary(const model::Expression& expression);
  std::int64_t call(const model::Expression& expression);
  std::int64_t pick(const model::Expression& expression);
  std::int64_t register_uses(const model::Expression& expression);
  std::int64_t number_at(const model::Expression& expression, std::size_t size);
  Bytes memory(std::uint16_t start, std::uint64_t size, const Span& span);
  const backend::Accesses& accesses(const model::Expression& expression);

  backend::Backend* backend_;
  std::vector<std::int64_t> variables_;
  /// Of each call that is being worked out. The innermost's begin at `first_parameter_`.
  std::vector<std::int64_t> parameters_;
  std::size_t first_parameter_ = 0;
  Notes notes_;
};

/// A flag is 0 or 1.
std::uint8_t register_value(cpu::Registers registers, model::Register name);

}  // namespace test65::run
