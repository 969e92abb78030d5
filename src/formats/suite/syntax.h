#pragma once

// A suite file as it was written. Nothing is resolved, and no other file has been opened.

#include <deque>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/plan.h"

namespace test65::formats::suite::syntax {

// clang-format off
/// What can stand before parentheses, apart from a suite's items and definitions.
enum class Builtin : std::uint8_t {
  // Statements.
  jsr, call, call_nmi, call_irq, assert, memfill, memdump, poke, bytes, mock, reads, nmi, irq, forall, assume,
  // Values.
  peekbyte, peekword, mod, min, max, abs, if_, pick, signed8, signed16, bcd, from_bcd, calls, read_count, write_count,
  // Checks.
  memchk, memcmp, memeq, called_with, written,
  // Data.
  petscii, screencode, file,
  // Arguments of C functions.
  u8, u16, u32, pointer,
  // For other back ends.
  remote, uci,
};
// clang-format on

struct Node {
  enum class Kind : std::uint8_t {
    number,
    boolean,
    string,
    symbol,
    processor_register,
    cycles,
    stack_depth,
    call_number,
    /// Of a C function. `number` is its size in bytes.
    result,
    /// Of a `let`, or a definition's parameter. `number` counts the names in scope before it.
    name,
    parentheses,
    binary,
    /// `-`, `~`, `!`, `&&` and `||`
    minus,
    complement,
    negation,
    both,
    either,
    /// `.l`, `.h`, `.b`, `.w` and `.d`
    low_byte,
    high_byte,
    byte,
    word,
    double_word,
    /// Its operands are its arguments and options. A mock's block comes before them.
    call,
    /// Of a definition. It also heads the definition itself, with its value.
    defined_call,
    /// `name = value` among a call's arguments.
    option,
    /// `{ a, b }`, or a block of statements.
    list,
    range,
    assignment,
    let,
  };

  Kind kind = Kind::number;
  model::Operator op = model::Operator::add;
  model::Register name = model::Register::a;
  Builtin builtin = Builtin::jsr;
  /// Levels of nodes from here down, which the parser limits so that recursion is safe.
  std::uint16_t depth = 1;
  std::int64_t number = 0;
  /// The name of a symbol, variable, call or option, or a string with its escapes.
  std::string_view text{};
  Span span{};
  /// The operands, as a list.
  const Node* first = nullptr;
  const Node* next = nullptr;

  const Node& operand(std::size_t index) const {
    const Node* node = first;
    while (index-- > 0) node = node->next;
    return *node;
  }

  /// Null if it has none of that kind.
  const Node* find(Kind wanted) const {
    const Node* node = first;
    while (node != nullptr && node->kind != wanted) node = node->next;
    return node;
  }

  /// The value given for a named option, or null.
  const Node* option(std::string_view wanted) const {
    for (const Node* node = first; node != nullptr; node = node->next) {
      if (node->kind == Kind::option && node->text == wanted) return node->first;
    }
    return nullptr;
  }

  bool option_or(std::string_view wanted, bool otherwise) const {
    const Node* value = option(wanted);
    return value != nullptr ? value->number != 0 : otherwise;
  }
};

struct Item {
  enum class Kind : std::uint8_t { symbols, load, rom, ultimate, define, setup, test };

  Kind kind = Kind::test;
  /// The keyword with its arguments.
  const Node* head = nullptr;
  /// The first of them.
  const Node* statements = nullptr;
};

struct Suite {
  std::string name;
  std::optional<model::System> system{};
  std::vector<Item> items{};
  /// Its `symbols` or `system` may be what could not be parsed, so their lack is no further mistake.
  bool is_damaged = false;
};

struct File {
  const SourceFile* source = nullptr;
  std::vector<Suite> suites{};
  std::deque<Node> nodes{};
};

}  // namespace test65::formats::suite::syntax
