#pragma once

// Finds out how a test came to fail by running it again with a recording, so that passing tests pay nothing.

#include <deque>
#include <map>
#include <variant>

#include "run/describer.h"

namespace test65::run {

/// What a first run leaves to be found out.
struct Questions {
  /// Bytes that an assertion found wrong, in the order that it did.
  std::vector<std::uint16_t> wrong_bytes;
  std::size_t violations = 0;
  std::size_t changed_registers = 0;
  bool lists_io = false;
  bool has_fault_in_call = false;
  bool wants_trace = false;
  /// The cycle count when the test ended.
  std::uint64_t last_cycle = 0;
  /// A rule was broken at full speed, so the machine ran on for a while, and counted that too.
  bool ran_past_fault = false;

  /// Another run need try only this input of this sweep, and no other sweep.
  const model::Sweep* failed_sweep = nullptr;
  std::vector<std::uint64_t> failing_input{};
  const model::Sweep* empty_sweep = nullptr;
  bool has_called = false;

  bool any() const {
    return !wrong_bytes.empty() || violations + changed_registers > 0 || lists_io || has_fault_in_call || wants_trace;
  }
};

/// A trace shows this many instructions before the end.
constexpr std::size_t max_trace_length = 1000;

class Investigation {
 public:
  Investigation(const Questions& questions, const Describer& describer, backend::Backend& backend);
  Investigation(const Investigation&) = delete;
  Investigation& operator=(const Investigation&) = delete;
  ~Investigation() = default;

  backend::Recording& recording() { return recording_; }

  void statement_wrote(std::uint16_t address, const Span& statement);
  void call_begins();

  /// To be asked once for each of the wrong bytes, in order.
  std::string last_writer(std::uint16_t address);

  /// To be asked once for each of the changed registers. Empty if no instruction of the last call changed it.
  std::vector<std::string> last_changer(model::Register name);

  /// A line for each kind of access to each address.
  std::string unhandled_io() const;

  /// How control came to the instruction where a call failed: the jump there, and the open calls.
  std::vector<std::string> way_to(const backend::Step& step) const;

  std::string trace() const;
  std::span<const backend::Step> open_calls() const { return recording_.open_calls; }

 private:
  struct IoUse {
    std::uint64_t count = 0;
    std::map<std::uint16_t, backend::Step> instructions;
  };

  void close_question();
  void note_changes(const backend::Event& event);
  void note_io(const cpu::Access& access, const backend::Event& event);
  template <typename Writer>
  void note_write(std::uint16_t address, const Writer& writer);
  void see(const backend::Event& event);

  const Describer& describer_;
  backend::Backend& backend_;
  backend::Recording recording_;
  std::size_t open_questions_;
  /// From here on, instructions are seen even when no question is open.
  std::uint64_t ending_cycle_;
  /// For each byte in question, the instruction or statement that last wrote it.
  std::map<std::uint16_t, std::variant<std::monostate, backend::Step, Span>> writers_;
  bool follows_registers_;
  std::map<model::Register, backend::Event> changers_;
  bool lists_io_;
  std::map<std::pair<std::uint16_t, bool>, IoUse> io_uses_;
  std::deque<backend::Step> last_steps_;
  std::size_t steps_in_call_ = 0;
  bool is_trace_cut_ = false;
};

}  // namespace test65::run
