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
  bool has_fault_in_call = false;
  bool wants_trace = false;
  /// The cycle count when the test ended.
  std::uint64_t last_cycle = 0;

  bool any() const { return !wrong_bytes.empty() || violations > 0 || has_fault_in_call || wants_trace; }
};

/// A trace shows this many instructions before the end.
constexpr std::size_t max_trace_length = 1000;

class Investigation {
 public:
  Investigation(const Questions& questions, const Describer& describer);
  Investigation(const Investigation&) = delete;
  Investigation& operator=(const Investigation&) = delete;
  ~Investigation() = default;

  backend::Recording& recording() { return recording_; }

  void statement_wrote(std::uint16_t address, const Span& statement);
  void call_begins() { steps_in_call_ = 0; }

  /// To be asked once for each of the wrong bytes, in order.
  std::string last_writer(std::uint16_t address);

  /// How control came to the instruction where a call failed: the jump there, and the open calls.
  std::vector<std::string> way_to(const backend::Step& step) const;

  std::string trace() const;

 private:
  void close_question();
  template <typename Writer>
  void note_write(std::uint16_t address, const Writer& writer);
  void see(const backend::Event& event);

  const Describer& describer_;
  backend::Recording recording_;
  std::size_t open_questions_;
  /// From here on, instructions are seen even when no question is open.
  std::uint64_t ending_cycle_;
  /// For each byte in question, the instruction or statement that last wrote it.
  std::map<std::uint16_t, std::variant<std::monostate, backend::Step, Span>> writers_;
  std::deque<backend::Step> last_steps_;
  std::size_t steps_in_call_ = 0;
  bool is_trace_cut_ = false;
};

}  // namespace test65::run
