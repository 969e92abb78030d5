#pragma once

#include <bitset>
#include <unordered_map>

#include "base/streams.h"
#include "run/describer.h"

namespace test65::run {

/// Writes a trace file, in constant memory.
class TraceWriter {
 public:
  explicit TraceWriter(const Path& path);

  /// The describer must last until the next test begins.
  void begin_test(std::string_view name, const Describer& describer);
  void begin_call(std::uint16_t target, model::Bank bank);
  /// From now on, accesses there count as I/O.
  void add_port(std::uint16_t address) { ports_.set(address); }

  void add(const backend::Event& event);
  /// `word` is one of trace_format.h.
  void add_event(std::string_view word, std::string_view text);

  void finish();

 private:
  /// What is the same each time an instruction runs.
  struct Rendered {
    cpu::BankId bank = cpu::ram_bank;
    std::optional<std::array<std::uint8_t, 3>> bytes;
    std::string instruction;
    std::string name;
    /// The symbol and source fields.
    std::string place;
  };
  struct Routine {
    /// S on entry. Above that, it has returned.
    std::uint8_t stack = 0;
    std::string name;
  };

  const Rendered& rendered(const cpu::Encoded& instruction);
  void follow_routines(const backend::Step& step, const std::string& name);
  void add_instruction(const backend::Event& event);
  void add_accesses(const backend::Event& event);
  void end_line();

  FileWriter file_;
  std::string text_;
  const Describer* describer_ = nullptr;
  std::unordered_map<std::uint16_t, Rendered> rendered_;
  std::bitset<cpu::address_count> ports_;
  std::vector<Routine> routines_;
  bool enters_routine_ = false;
};

}  // namespace test65::run
