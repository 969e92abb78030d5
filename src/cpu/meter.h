#pragma once

// Takes a machine's Measurements. The interpreter tells it of each instruction. Compiled code only adds to counters,
// each of which stands for a run of instructions, and keeps the open calls up to date.

#include <cstdlib>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "base/measurements.h"
#include "cpu/state.h"

namespace test65::cpu {

constexpr bool opens_call(Op op) { return op == Op::jsr || op == Op::brk; }
/// If a return address is on top of the stack.
constexpr bool closes_call(Op op) { return op == Op::rts || op == Op::rti || op == Op::pla; }

class Meter {
 public:
  /// A pair of places, for State::open_calls. Zero is none.
  using Site = std::uint16_t;

  /// What each count of a counter adds to. Its numbers wrap, so they can stand for negative ones.
  struct Term {
    std::uint32_t counter = 0;
    InstructionTally* tally = nullptr;
    InstructionTally each{};
    Site site = 0;
  };

  Meter(State& state, Detail detail);

  bool times_calls() const { return detail_ == Detail::cycles; }
  CodePlace place_of(std::uint16_t address) const { return {address, state_.bank_at(address)}; }
  InstructionTally& tally_at(std::uint16_t address);
  Site site_of(CodePlace from, CodePlace to);
  /// For one run of an instruction that took that many cycles.
  InstructionTally tally_of(const Instruction& row, bool decimal, std::uint64_t cycles) const;

  /// Each takes PC, S and the cycle count as they are then. Beginning an instruction ends the one before.
  void begin_instruction(std::uint16_t pc, std::uint8_t s, std::uint64_t now, std::uint8_t opcode);
  void end_instruction(std::uint16_t pc, std::uint8_t s, std::uint64_t now);

  /// `s` is S with the return address on top of the stack. Whatever call was open there ends.
  void open_call(std::uint8_t s, Site site, std::uint64_t now);
  void close_call(std::uint8_t s, std::uint64_t now) { open_call(s, 0, now); }
  void close_all_calls();

  /// For compiled code.
  std::uint32_t add_counter();
  void add_term(const Term& term) { terms_.push_back(term); }
  bool is_short_of_counters() const;
  /// Once no compiled code has them.
  void take_back_counters();

  /// What has been measured since the last call.
  Measurements take();

 private:
  using Numbers = std::unique_ptr<std::uint64_t, decltype(&std::free)>;
  using Page = std::array<InstructionTally, page_size>;

  struct Running {
    CodePlace place;
    InstructionTally* tally = nullptr;
    const Instruction* row = nullptr;
    bool decimal = false;
    std::uint8_t s = 0;
    std::uint64_t since = 0;
  };

  void add_up_counters();

  State& state_;
  Detail detail_;
  /// By the place of their first byte.
  std::map<CodePlace, Page> pages_;
  /// For each page of addresses, the bank that was last asked for.
  std::array<std::pair<BankId, Page*>, page_count> recent_pages_{};
  std::unordered_map<std::uint64_t, Site> sites_;
  /// By site.
  std::vector<std::pair<std::pair<CodePlace, CodePlace>, std::uint64_t>> calls_{1};
  /// By site: the times when its calls ended, less those when they began.
  Numbers call_cycles_;
  std::uint32_t counters_taken_ = 0;
  std::vector<Term> terms_;
  std::optional<Running> running_;
};

}  // namespace test65::cpu
