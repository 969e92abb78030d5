#pragma once

// The arguments that each keyword takes.

#include <array>
#include <span>
#include <string_view>

#include "formats/suite/syntax.h"

namespace test65::formats::suite {

enum class Argument : std::uint8_t { none, value, string, boolean, number, condition, values_and_strings };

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
  std::array<Option, 4> options{};
  syntax::Builtin builtin = syntax::Builtin::jsr;
  syntax::Item::Kind item = syntax::Item::Kind::test;
  /// It may stand alone as an assertion's condition.
  bool is_check = false;
};

std::span<const Signature> item_signatures();
std::span<const Signature> statement_signatures();
std::span<const Signature> function_signatures();

const Signature* find_signature(std::span<const Signature> signatures, std::string_view name);

}  // namespace test65::formats::suite
