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

/// Where a range of memory first differed from what a check wanted.
struct Mismatch {
  const model::Expression* check = nullptr;
  std::uint16_t address = 0;
  std::uint8_t found = 0;
  std::uint8_t wanted = 0;
  /// Where the wanted byte is, if it came from memory.
  std::optional<std::uint16_t> other_address{};
};

/// Each method throws a Fault for a value that does not fit.
class Evaluator {
 public:
  explicit Evaluator(backend::Backend& backend) : backend_(backend) {}

  std::int64_t value(const model::Expression& expression);
  std::uint16_t address(const model::Expression& expression);
  std::uint8_t byte(const model::Expression& expression) { return as_byte(value(expression), expression.span); }
  /// Not negative.
  std::uint64_t size(const model::Expression& expression);

  void assign(model::Register name, const model::Expression& source);
  void set_timed_out(bool timed_out) { timed_out_ = timed_out; }

  static std::uint8_t as_byte(std::int64_t value, const Span& span);
  static std::uint16_t as_word(std::int64_t value, const Span& span);
  static void check_range(std::uint16_t address, std::uint64_t size, const Span& span);

  /// Of the last range check that gave 0, if there was one since the last call.
  std::optional<Mismatch> take_mismatch() { return std::exchange(mismatch_, std::nullopt); }

 private:
  std::int64_t register_value(model::Register name);
  std::int64_t register_uses(const model::Expression& expression);
  std::int64_t word_at(const model::Expression& expression);
  bool is_filled(const model::Expression& check);
  bool ranges_match(const model::Expression& check);

  backend::Backend& backend_;
  std::optional<Mismatch> mismatch_;
  bool timed_out_ = false;
  bool break_flag_ = false;
};

}  // namespace test65::run
