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

  std::int64_t value(const model::Expression& expression);
  std::uint16_t address(const model::Expression& expression);
  std::uint8_t byte(const model::Expression& expression);
  /// Not negative.
  std::uint64_t size(const model::Expression& expression);
  Bytes bytes(const model::Items& items);
  Rows rows(const model::Expression& check);

  void assign(model::Register name, const model::Expression& source);
  void set(std::size_t slot, std::int64_t number);
  void note_call(const backend::CallResult& result);

  /// Little-endian, with negative values in two's complement. The bytes past `size` are 0.
  using Encoded = std::array<std::uint8_t, 4>;
  static Encoded encode(std::int64_t value, std::size_t size, const Span& span);
  static void check_range(std::uint16_t address, std::uint64_t size, const Span& span);

 private:
  std::int64_t binary(const model::Expression& expression);
  std::int64_t call(const model::Expression& expression);
  std::int64_t pick(const model::Expression& expression);
  std::int64_t register_uses(const model::Expression& expression);
  std::int64_t number_at(const model::Expression& expression, std::size_t size);
  Bytes memory(std::uint16_t start, std::uint64_t size, const Span& span);
  const backend::Accesses& accesses(const model::Expression& expression);

  backend::Backend* backend_;
  std::vector<std::int64_t> variables_;
  std::vector<std::int64_t> parameters_;
  bool timed_out_ = false;
  bool break_flag_ = false;
  int stack_depth_ = 0;
};

/// A flag is 0 or 1.
std::uint8_t register_value(cpu::Registers registers, model::Register name);

}  // namespace test65::run
