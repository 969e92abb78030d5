#pragma once

// The arguments that each keyword takes.

#include <array>
#include <span>
#include <string_view>

#include "formats/suite/syntax.h"

namespace test65::formats::suite {

enum class Argument : std::uint8_t {
  none,
  value,
  string,
  boolean,
  number,
  condition,
  processor_register,
  /// `nmi` or `irq`
  interrupt,
  /// `{x, y}` and `{first..last, one}`
  register_list,
  range_list,
  // These may be left out.
  optional_string,
  /// Any number of values, strings and other data.
  items,
  /// Any number of `u8(value)` and the like.
  c_arguments,
  /// `name = first..last` and `name = {one, other}`
  domains,
};

struct Option {
  std::string_view name;
  Argument argument = Argument::none;
};

struct Signature {
  std::string_view name;
  /// Shown when the arguments are wrong.
  std::string_view example;
  std::array<Argument, 3> arguments{};
  /// These follow the arguments in any order, each at most once.
  std::array<Option, 6> options{};
  syntax::Builtin builtin = syntax::Builtin::jsr;
  syntax::Item::Kind item = syntax::Item::Kind::test;
  /// It may stand alone as an assertion's condition.
  bool is_check = false;
};

std::span<const Signature> item_signatures();
std::span<const Signature> statement_signatures();
std::span<const Signature> function_signatures();
std::span<const Signature> data_signatures();
std::span<const Signature> c_argument_signatures();

const Signature* find_signature(std::span<const Signature> signatures, std::string_view name);

std::optional<model::Register> register_named(std::string_view word);

/// Whether the language has a use for the word, so that it cannot be a name.
bool is_reserved(std::string_view word);

}  // namespace test65::formats::suite
