// Makes the random programs.

#include <algorithm>
#include <map>
#include <random>

#include "cpu/opcodes.h"
#include "support/random_program.h"

namespace test65::tests {
namespace {

using cpu::Mode;

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {}

  RandomProgram run() {
    program_.hardware = {static_cast<cpu::Variant>(below(5)), static_cast<machine::Board>(pick({0, 0, 1, 2}))};
    if (is_nes()) program_.mapper = pick({0, 1, 2, 2, 4, 4, 7, 34});
    program_.engine = engine();
    program_.pauses_when_stuck = !one_in(6);
    program_.counts_opcodes = one_in(10);
    if (one_in(3)) program_.measured = one_in(3) ? Detail::counts : Detail::cycles;
    program_.origin = static_cast<std::uint16_t>(
        (is_nes() ? pick({0x0180, 0x0090, 0x0600, 0x6000, 0x8100, 0x8100, 0x9FD0, 0xBFD0, 0xE100})
                  : pick({0x0800, 0x08C0, 0x10F0, 0x0180, 0x0090, 0x9FD0, 0xCFC0, 0xE100, 0xFD00})) +
        below(16));
    // Each program leans its own way, so that some have long straight runs and others rewrite themselves.
    jump_rarity_ = pick({2, 5, 10, 40});
    code_address_rarity_ = pick({3, 12, 1000, 1000});
    is_structured_ = one_in(2);
    choose_opcodes();
    for (std::size_t index = 0; index < program_.code.size(); ++index) choose_operand(index);
    for (std::size_t address = 0; address < cpu::page_size; address += 2) {
      const std::uint16_t pointer = data_address();
      program_.zero_page.insert(program_.zero_page.end(), {low(pointer), high(pointer)});
    }
    for (unsigned count = 1 + below(3); count > 0; --count) program_.rounds.push_back(round());
    return program_;
  }

 private:
  static std::uint8_t low(unsigned word) { return static_cast<std::uint8_t>(word); }
  static std::uint8_t high(unsigned word) { return static_cast<std::uint8_t>(word >> 8); }

  unsigned below(std::size_t bound) { return static_cast<unsigned>(random_() % bound); }
  bool is_nes() const { return program_.hardware.board == machine::Board::nes; }
  bool one_in(unsigned count) { return below(count) == 0; }
  unsigned pick(std::initializer_list<unsigned> choices) { return choices.begin()[below(choices.size())]; }
  std::uint8_t byte() { return low(one_in(2) ? below(256) : pick({0, 1, 2, 0x0F, 0x7F, 0x80, 0x99, 0xFE, 0xFF})); }
  std::uint16_t instruction_address() { return starts_[below(starts_.size())]; }
  const cpu::Instruction& row_of(unsigned opcode) const { return cpu::opcode_table(program_.hardware.variant)[opcode]; }

  std::uint16_t data_address() {
    if (one_in(code_address_rarity_)) return static_cast<std::uint16_t>(instruction_address() + below(3));
    if (is_nes() && one_in(3))
      return static_cast<std::uint16_t>(pick({0x0810, 0x1E00, 0x7FFA, 0x8000, 0x8000, 0xE000}) + below(4));
    const unsigned area = one_in(3) ? pick({0, 0x00FC, 0x01F8, 0x9FFC, 0xBFFC, 0xCFFC, 0xD020, 0xDFFC, 0xFFF0})
                                    : pick({0x10, 0x3000, 0x30FC});
    return static_cast<std::uint16_t>(area + below(8));
  }

  machine::EngineSettings engine() {
    machine::EngineSettings settings;
    settings.kind = static_cast<machine::EngineKind>(pick({0, 0, 0, 1, 2, 2, 2, 2}));
    settings.warm_up_cycles = pick({0, 100});
    settings.hot_arrivals = low(pick({1, 3, 10}));
    settings.jit.max_instructions = pick({2, 12, 256, 256, 256});
    settings.jit.draft_cycles = pick({300, 1000, 3000});
    settings.jit.verifies = one_in(20);
    settings.jit.cache_size = pick({128 << 10, 1 << 20});
    return settings;
  }

  /// Common instructions come in the pairs that passes and the allocator care about.
  unsigned opcode() {
    if (one_in(jump_rarity_))
      return pick({0x10, 0x30, 0x50, 0x70, 0x90, 0xB0, 0xD0, 0xF0, 0xD0, 0x20, 0x20, 0x60, 0x60, 0x4C, below(256)});
    if (one_in(2))
      return pick({0xA5, 0x85, 0x85, 0x65, 0xE5, 0xC5, 0x26, 0x66, 0xE6, 0xA9, 0x18, 0x38,
                   0xCA, 0xC8, 0xAA, 0xA8, 0x8A, 0x48, 0x68, 0xB1, 0x91, 0x9D, 0xB5, 0x95});
    for (;;) {
      const unsigned any = below(256);
      if (!cpu::transfers_control(row_of(any).op)) return any;
    }
  }

  /// One that the JIT can run on both sides of a branch.
  unsigned harmless_opcode() {
    return pick({0xA5, 0x85, 0x85, 0x65, 0x65, 0xE5, 0xC5, 0x26, 0x66, 0x06, 0x46, 0xE6, 0x45, 0x24, 0x69, 0x49,
                 0xA9, 0x18, 0x38, 0xB8, 0x0A, 0x0A, 0x4A, 0x4A, 0x6A, 0xC8, 0xA8, 0x98, 0x86, 0x6D, 0x8D});
  }

  std::size_t append(unsigned opcode) {
    const std::size_t index = program_.code.size();
    starts_.push_back(
        static_cast<std::uint16_t>(index == 0 ? program_.origin : starts_.back() + program_.code.back().size()));
    program_.code.emplace_back(row_of(opcode).length(), low(opcode));
    return index;
  }

  void land(std::size_t jump) { targets_[jump] = program_.code.size(); }

  void append_block(unsigned depth, bool is_harmless) {
    for (unsigned count = 1 + below(depth == 0 ? 12 : 4); count > 0; --count) {
      if (depth < 3 && one_in(3)) {
        append_construct(depth + 1, is_harmless);
      } else {
        append(is_harmless || one_in(2) ? harmless_opcode() : opcode());
      }
    }
  }

  /// The shapes that people write, which chance alone seldom makes.
  void append_construct(unsigned depth, bool is_harmless) {
    const unsigned shape = below(is_harmless ? 3 : 8);
    // INX, TXA and ADC # make a branch go both ways.
    if (shape < 3 && !one_in(3)) append(0xE8), append(0x8A), append(pick({0x4A, 0x69, 0x65}));
    const std::size_t top = program_.code.size();
    if (shape < 3) {
      append(pick({0x90, 0xB0, 0x90, 0x10, 0x30, 0x50, 0xD0}));
      append_block(depth, is_harmless || !one_in(3));
      const std::size_t skip = shape == 0 ? append(0x4C) : top;
      land(top);
      if (shape == 0) append_block(depth, true);
      land(skip);
    } else if (shape < 5) {
      append_block(depth, false);
      for (unsigned count = 1 + below(2); count > 0; --count) {
        append(pick({0xCA, 0xC8, 0x88, 0xE6}));
        targets_[append(pick({0xD0, 0xD0, 0x10}))] = top;
      }
    } else if (shape == 5) {
      const unsigned push = pick({0x08, 0x08, 0x48});
      append(push);
      append_block(depth, one_in(2));
      append(push + 0x20);
    } else {
      append(0x20);
      const std::size_t skip = append(0x4C);
      land(top);
      append_block(depth, false);
      append(0x60);
      land(skip);
    }
  }

  void choose_opcodes() {
    if (is_structured_) {
      jump_rarity_ = 1000;
      append_block(0, false);
      targets_[append(0x4C)] = 0;
      return;
    }
    for (unsigned count = pick({4, 12, 40, 150}); count > 0; --count) append(opcode());
    append(0x4C);
  }

  void choose_operand(std::size_t index) {
    RandomProgram::Instruction& bytes = program_.code[index];
    const cpu::Instruction& row = row_of(bytes[0]);
    const bool jumps = row.mode == Mode::abs && cpu::transfers_control(row.op);
    const auto target = targets_.find(index);
    const bool is_aimed = target != targets_.end();
    const std::uint16_t address = is_aimed ? starts_[target->second] : jumps ? instruction_address() : data_address();
    if (bytes.size() == 3) bytes = {bytes[0], low(address), high(address)};
    if (bytes.size() == 2)
      bytes[1] = row.mode == Mode::imm || one_in(8) ? byte() : low(one_in(10) ? 1 : 0x10 + below(12));
    if (cpu::is_branch(row.op)) {
      const std::size_t near = std::clamp<std::size_t>(index + below(20), 8, starts_.size() + 7) - 8;
      bytes.back() = low(starts_[is_aimed ? target->second : near] - starts_[index] - row.length());
    }
  }

  RandomProgram::Round round() {
    RandomProgram::Round round;
    round.registers = {is_structured_ ? program_.origin : instruction_address(),
                       byte(),
                       byte(),
                       byte(),
                       one_in(2) ? low(0xFD) : byte(),
                       low(byte() | 0x20U)};
    if (one_in(2)) round.tracked_stack = round.registers.s;
    while (one_in(3)) round.pauses.push_back(instruction_address());
    while (one_in(2)) {
      const std::uint16_t address = data_address();
      round.watched.emplace_back(address,
                                 pick({machine::watch::reads, machine::watch::all_reads, machine::watch::writes}));
    }
    if (one_in(4)) round.paused_kinds = low(below(8));
    if (one_in(5)) round.free_ranges = {{0x10, 0x14 + below(8)}, {0x3000, pick({0x3004, 0x3100, 0x3300})}};
    round.takes_detours = !program_.counts_opcodes && !program_.measured && one_in(4);
    std::uint64_t limit = 0;
    for (unsigned count = 1 + below(3); count > 0; --count) round.limits.push_back(limit += 2000 + below(9000));
    return round;
  }

  std::mt19937_64 random_;
  RandomProgram program_;
  std::vector<std::uint16_t> starts_;
  /// The instruction that a jump or branch is meant to reach, by index.
  std::map<std::size_t, std::size_t> targets_;
  bool is_structured_ = false;
  unsigned jump_rarity_ = 1;
  unsigned code_address_rarity_ = 1;
};

}  // namespace

RandomProgram make_random_program(std::uint64_t seed) { return Generator(seed).run(); }

}  // namespace test65::tests
