#pragma once

// What is to be run, whichever format it was written in. A Plan holds only the selected tests.

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "model/expression.h"
#include "program/image.h"
#include "program/symbols.h"

namespace test65::model {

enum class System : std::uint8_t { generic_6502, generic_6510, generic_65c02, c64 };

/// The machine that a test starts on. Tests that share one share their compiled code.
struct MachineSetup {
  System system = System::generic_6502;
  /// Copied into RAM in order.
  std::vector<std::shared_ptr<const program::Image>> loads{};
  /// Each fills the ROM chip at its address.
  std::vector<std::shared_ptr<const program::Image>> roms{};
};

struct SetRegister {
  Register name;
  const Expression* value;
};

struct Store {
  enum class Width : std::uint8_t {
    byte,
    word,
    /// A word if the value is above 255.
    by_value,
    /// The same, but the author may have meant a word: a fault if that would make a difference.
    by_value_or_word,
  };
  Width width;
  const Expression* address;
  const Expression* value;
};

struct Fill {
  const Expression* address;
  const Expression* size;
  const Expression* value;
};

struct Dump {
  const Expression* address;
  const Expression* size;
};

/// Sets PC and runs. It pushes nothing.
struct Call {
  const Expression* target = nullptr;
  /// The call ends before the instruction there.
  const Expression* stop_address = nullptr;
  bool ends_at_closing_rts = true;
  /// BRK always ends the call.
  bool brk_is_fault = true;
};

struct Assert {
  const Expression* condition;
  std::string text;
};

struct Statement {
  Span span;
  std::variant<SetRegister, Store, Fill, Dump, Call, Assert> action;
};

using Block = std::vector<Statement>;

struct Test {
  std::string id;
  std::string description;
  Span span{};
  /// A skipped test has none of what follows.
  bool skip = false;
  /// Show its instructions if it fails.
  bool trace = false;
  std::optional<std::uint64_t> cycle_limit{};
  std::shared_ptr<const MachineSetup> machine{};
  std::shared_ptr<const program::Symbols> symbols{};
  std::shared_ptr<const Block> setup{};
  Block body{};
};

struct Suite {
  std::string name;
  /// The test file, as the user named it.
  std::string path;
  std::vector<Test> tests{};
  /// How many tests the selection left out.
  std::size_t left_out = 0;
};

struct Plan {
  std::vector<Suite> suites;
  /// What the suites point into.
  std::vector<std::unique_ptr<SourceFile>> sources;
  ExpressionPool expressions;

  std::size_t test_count() const {
    std::size_t count = 0;
    for (const Suite& suite : suites) count += suite.tests.size();
    return count;
  }
};

}  // namespace test65::model
