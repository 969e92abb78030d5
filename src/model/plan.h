#pragma once

// What is to be run, whichever format it was written in. A Plan holds only the selected tests.

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "model/expression.h"
#include "model/machine_setup.h"
#include "model/shard.h"
#include "program/symbols.h"

namespace test65::model {

struct SetRegister {
  Register name;
  const Expression* value;
};

struct Store {
  enum class Width : std::uint8_t {
    byte,
    word,
    double_word,
    /// A word if the value is above 255.
    by_value,
    /// The same, but the author may have meant a word: a fault if that would make a difference.
    by_value_or_word,
    /// A byte, in a place where the author may have counted on `by_value`.
    unmarked_byte,
  };
  Width width;
  const Expression* address;
  const Expression* value;
};

struct StoreItems {
  const Expression* address;
  const Items* items;
};

struct Let {
  std::size_t slot;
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

enum class Interrupt : std::uint8_t { nmi, irq };

constexpr std::string_view name_of(Interrupt kind) { return kind == Interrupt::nmi ? "NMI" : "IRQ"; }

/// What a call promises. To break it is a failed assertion.
struct Contract {
  struct Preserved {
    Register name;
    Span span;
  };
  /// Both ends are included.
  using Range = std::pair<const Expression*, const Expression*>;

  /// These end as they were at entry.
  std::vector<Preserved> preserved{};
  /// If present, it writes nowhere else, apart from pushes, mocks and the handlers that interrupt it.
  std::optional<std::vector<Range>> writes{};
  Span writes_span{};
  /// The test must also pass with this interrupt before any one instruction of the call.
  std::optional<Interrupt> survives{};
};

/// Sets PC and runs. It pushes nothing.
struct Call {
  /// The RTS that finds the stack as it was at the start.
  enum class ClosingRts : std::uint8_t {
    ends_call,
    /// It runs, and is a fault if it pulls $0000.
    needs_caller,
    ordinary,
  };
  enum class Brk : std::uint8_t { fault, ends_call, ordinary };

  const Expression* target = nullptr;
  /// The call ends before the instruction there.
  const Expression* stop_address = nullptr;
  ClosingRts closing_rts = ClosingRts::ends_call;
  Brk brk = Brk::fault;
  /// If so, the call stops wherever a step has led to its stop address: in a handler too, but not before the first
  /// step.
  bool stops_after_any_step = false;
  /// To arrive here is to have returned without reaching the stop address, which is a fault.
  std::optional<std::uint16_t> caller{};
  /// It needs CountInstructions.
  std::optional<std::uint32_t> instruction_limit{};
  /// If this condition holds after a timeout, the test goes on.
  const Expression* timeout_is_expected = nullptr;
  /// In place of `target`: the call enters this handler through its vector, and ends with its RTI.
  std::optional<Interrupt> handler{};
  std::shared_ptr<const Contract> contract{};
  /// The first is switched in before the call. The call stops only in the second.
  Bank target_bank = any_bank;
  Bank stop_bank = any_bank;
  /// Where set, the address is a varying distance from this symbol, so its bank is worked out at each call.
  const program::Symbol* target_base = nullptr;
  const program::Symbol* stop_base = nullptr;
};

/// Gets a C function's arguments ready, and its stack too if the pointer to that is zero.
struct PassArguments {
  struct Place {
    enum class Kind : std::uint8_t { a, x, memory };

    Kind kind;
    std::uint16_t address = 0;
  };
  struct Argument {
    const Expression* value;
    std::size_t size;
    /// From the low byte up; any beyond its size get 0. With none, it is pushed on the C stack.
    std::vector<Place> places;
  };

  std::uint16_t stack_pointer;
  std::uint16_t stack_top;
  std::vector<Argument> arguments{};
};

struct Assert {
  enum class Unit : std::uint8_t { number, count, truth };

  /// With a subject, it is comparisons of that one value, joined by `both` and `either`.
  const Expression* condition = nullptr;
  /// The author's own words.
  std::string text{};
  /// Names the value, where the marked text does not.
  std::string subject{};
  Unit unit = Unit::number;
  /// Unless this holds, there is nothing to check. Another assertion then says so.
  const Expression* only_if = nullptr;
};

/// The program's reads of an address return these, whatever it stores there.
struct FeedReads {
  std::uint16_t address;
  const Items* values;
  bool last_repeats;
  /// Each value stays in the byte once it has been read.
  bool stays;
};

/// Starts counting what the program does at an address.
struct Watch {
  std::uint16_t address = 0;
  bool reads = false;
  bool writes = false;
  bool arrivals = false;
  /// How many of the last writes to keep, and how many of the first writes or arrivals.
  std::uint32_t history = 0;
  std::uint32_t opening = 0;
  /// Of the arrivals.
  Bank bank = any_bank;
};

struct WatchStack {};
struct CountInstructions {};

/// Each time PC arrives at the address, the interrupt comes first. A masked IRQ is dropped.
struct InterruptAt {
  std::uint16_t address;
  Interrupt kind;
  Bank bank = any_bank;
};

/// Once, before the first instruction that would begin at or after that cycle. An IRQ waits while it is masked.
struct InterruptAfter {
  const Expression* cycle;
  Interrupt kind;
};

struct Statement;
using Block = std::vector<Statement>;

/// When PC arrives at the address, a block runs instead of the code there, in no cycles.
struct Mock {
  std::uint16_t address = 0;
  /// One for each arrival; the last repeats.
  std::vector<Block> rounds{};
  /// Without it, control returns as after RTS.
  std::optional<std::uint16_t> jumps_to{};
  Bank bank = any_bank;
};

/// Runs a block for each combination of its variables, each time from the machine as it is now.
struct Sweep {
  struct Variable {
    std::string_view name;
    std::size_t slot = 0;
    std::uint64_t last_index = 0;
    /// Unless it has a list, its values are a range.
    std::vector<std::int64_t> list{};
    std::int64_t first = 0;
    std::uint64_t step = 1;

    std::int64_t value_at(std::uint64_t index) const {
      return list.empty() ? static_cast<std::int64_t>(static_cast<std::uint64_t>(first) + index * step) : list[index];
    }
  };

  std::vector<Variable> variables{};
  /// If present, only this many inputs are tried.
  std::optional<std::uint64_t> samples{};
  std::uint64_t seed = 1;
  std::shared_ptr<const Block> body{};
};

/// Unless this holds, a sweep drops its input.
struct Assume {
  const Expression* condition;
};

struct Statement {
  using Action =
      std::variant<SetRegister, Store, StoreItems, Let, Fill, Dump, Call, Assert, FeedReads, Watch, WatchStack,
                   CountInstructions, InterruptAt, InterruptAfter, Mock, PassArguments, Sweep, Assume>;

  Span span;
  Action action;
};

struct Test {
  std::string id;
  std::string description;
  Span span{};
  /// The groups that hold it, each ending in `/`.
  std::string group{};
  /// A skipped test has none of what follows.
  bool skip = false;
  /// Show its instructions if it fails.
  bool trace = false;
  std::optional<std::uint64_t> cycle_limit{};
  std::shared_ptr<const MachineSetup> machine{};
  std::shared_ptr<const program::Symbols> symbols{};
  /// These three run in this order.
  Block watches{};
  std::shared_ptr<const Block> setup{};
  Block body{};
  /// Its place among the tests of all shards, from 0.
  std::size_t number = 0;
  /// The part of each sweep's inputs that it tries.
  Shard shard{};
  /// From 1, among the tests with the same file, suite, group and id.
  std::size_t ordinal = 1;

  std::string full_id() const { return group + id; }
};

struct Suite {
  std::string name;
  /// The test file, as the user named it.
  std::string path;
  std::vector<Test> tests{};
  /// How many tests the selection left out.
  std::size_t left_out = 0;
  /// Whether its tests may be asked to run on one machine.
  bool can_share_state = false;

  std::string name_of(const Test& test) const { return name.empty() ? test.full_id() : name + " / " + test.full_id(); }
};

struct Plan {
  std::vector<Suite> suites;
  /// What the suites point into.
  std::vector<std::unique_ptr<SourceFile>> sources;
  ExpressionPool expressions;
  /// The debug files whose segments tests load.
  std::vector<std::shared_ptr<const program::SymbolFile>> programs;

  std::size_t test_count() const {
    std::size_t count = 0;
    for (const Suite& suite : suites) count += suite.tests.size();
    return count;
  }
};

}  // namespace test65::model
