#include "support/random_program.h"

#include <algorithm>
#include <random>

#include "base/format.h"
#include "cpu/disassembler.h"
#include "cpu/instructions.h"

namespace test65::tests {
namespace {

using cpu::Mode;

constexpr std::uint8_t nop = 0xEA;
constexpr std::uint16_t kernal = 0xE000;

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {}

  RandomProgram run() {
    program_.hardware = {static_cast<cpu::Variant>(below(5)), static_cast<machine::Board>(pick({0, 0, 1, 2}))};
    if (is_nes()) program_.mapper = pick({0, 1, 2, 2, 4, 4, 7, 34});
    program_.engine = engine();
    program_.pauses_when_stuck = !one_in(6);
    program_.counts_opcodes = one_in(6);
    program_.origin = static_cast<std::uint16_t>(
        (is_nes() ? pick({0x0180, 0x0090, 0x0600, 0x6000, 0x8100, 0x8100, 0x9FD0, 0xBFD0, 0xE100})
                  : pick({0x0800, 0x08C0, 0x10F0, 0x0180, 0x0090, 0x9FD0, 0xCFC0, 0xE100, 0xFD00})) +
        below(16));
    // Each program leans its own way, so that some have long straight runs and others rewrite themselves.
    jump_rarity_ = pick({2, 5, 10, 40});
    code_address_rarity_ = pick({3, 12, 1000, 1000});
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

  void choose_opcodes() {
    auto address = program_.origin;
    const unsigned length = pick({4, 12, 40, 150});
    for (unsigned index = 0; index <= length; ++index) {
      const unsigned chosen = index == length ? 0x4C : opcode();
      program_.code.emplace_back(row_of(chosen).length(), low(chosen));
      starts_.push_back(address);
      address = static_cast<std::uint16_t>(address + row_of(chosen).length());
    }
  }

  void choose_operand(std::size_t index) {
    RandomProgram::Instruction& bytes = program_.code[index];
    const cpu::Instruction& row = row_of(bytes[0]);
    const bool jumps = row.mode == Mode::abs && cpu::transfers_control(row.op);
    const std::uint16_t address = jumps ? instruction_address() : data_address();
    if (bytes.size() == 3) bytes = {bytes[0], low(address), high(address)};
    if (bytes.size() == 2)
      bytes[1] = row.mode == Mode::imm || one_in(8) ? byte() : low(one_in(10) ? 1 : 0x10 + below(12));
    if (cpu::is_branch(row.op)) {
      const std::size_t near = std::clamp<std::size_t>(index + below(20), 8, starts_.size() + 7) - 8;
      bytes.back() = low(starts_[near] - starts_[index] - row.length());
    }
  }

  RandomProgram::Round round() {
    RandomProgram::Round round;
    round.registers = {instruction_address(), byte(), byte(), byte(), one_in(2) ? low(0xFD) : byte(),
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
    round.takes_detours = !program_.counts_opcodes && one_in(4);
    std::uint64_t limit = 0;
    for (unsigned count = 1 + below(3); count > 0; --count) round.limits.push_back(limit += 2000 + below(9000));
    return round;
  }

  std::mt19937_64 random_;
  RandomProgram program_;
  std::vector<std::uint16_t> starts_;
  unsigned jump_rarity_ = 1;
  unsigned code_address_rarity_ = 1;
};

std::vector<std::uint8_t> code_of(const RandomProgram& program) {
  std::vector<std::uint8_t> code;
  for (const RandomProgram::Instruction& bytes : program.code) code.insert(code.end(), bytes.begin(), bytes.end());
  return code;
}

/// Each page has the code with other operations on immediates, so that running the wrong bank shows.
std::vector<std::uint8_t> cartridge_rom(const RandomProgram& program) {
  std::vector<std::uint8_t> rom;
  if (program.hardware.board != machine::Board::nes) return rom;
  for (const std::uint8_t opcode : std::array<std::uint8_t, 8>{0xA9, 0x49, 0x09, 0x29, 0x69, 0xA2, 0xA0, 0xE9}) {
    std::vector<std::uint8_t> page = code_of(program);
    std::ranges::replace(page, 0xA9, opcode);
    page.resize(nes::page_size);
    std::rotate(page.begin(), page.end() - static_cast<int>(program.origin % nes::page_size), page.end());
    page.end()[-2] = static_cast<std::uint8_t>(program.origin);
    page.end()[-1] = static_cast<std::uint8_t>(program.origin >> 8);
    rom.insert(rom.end(), page.begin(), page.end());
  }
  return rom;
}

void load(const RandomProgram& program, machine::Machine& machine) {
  std::vector<std::uint8_t> code = code_of(program);
  // A program that runs off into empty memory comes back through BRK.
  const std::array vector = {static_cast<std::uint8_t>(program.origin), static_cast<std::uint8_t>(program.origin >> 8)};
  machine.state().pauses_when_stuck = program.pauses_when_stuck;
  if (program.counts_opcodes) machine.count_opcodes();
  // These add up over resets, and the reference is never reset.
  if (program.counts_opcodes && program.rounds.size() == 1) machine.count_addresses();
  machine.load(0, program.zero_page);
  machine.load(program.origin, code);
  machine.load(cpu::irq_vector, vector);
  if (program.hardware.board != machine::Board::c64) return;
  // The ROM has the same code with other immediates, so that running the wrong bank shows.
  std::vector<std::uint8_t> rom(cpu::address_count - kernal);
  std::ranges::replace(code, 0xA9, 0x49);
  if (program.origin >= kernal) std::ranges::copy(code, rom.begin() + (program.origin - kernal));
  std::ranges::copy(vector, rom.end() - 2);
  machine.load_rom(kernal, rom);
}

Trail play(const RandomProgram::Round& round, machine::Machine& machine, Driver driver) {
  machine.reset();
  Drive drive(machine, driver);
  machine.state().set_registers(round.registers);
  machine.state().tracked_stack = round.tracked_stack;
  machine.state().pauses = round.paused_kinds;
  machine.watch_data_writes_outside(RandomProgram::Round().free_ranges);
  for (const std::uint64_t limit : round.limits) {
    drive.run_to(limit);
    if (round.takes_detours && driver == Driver::engine) {
      const machine::Snapshot snapshot = machine.snapshot();
      Drive(machine, driver).run_to(limit + 5000);
      machine.restore(snapshot);
      machine.set_observer(&drive);
    }
    machine.watch_data_writes_outside(round.free_ranges);
    // After the first stretch, so that the traps meet code that is already compiled.
    for (const std::uint16_t address : round.pauses) machine.add_pause(address);
    for (const auto& [address, accesses] : round.watched) machine.watch(address, accesses);
  }
  return drive.trail();
}

}  // namespace

RandomProgram make_random_program(std::uint64_t seed) { return Generator(seed).run(); }

Comparison compare_with_reference(const RandomProgram& program) try {
  const std::vector<std::uint8_t> rom = cartridge_rom(program);
  machine::Hardware hardware = program.hardware;
  if (!rom.empty()) hardware.cartridge = {nes::Mapper::create({program.mapper, 1}, rom.size()).value(), rom};
  machine::Machine machine(hardware, program.engine);
  load(program, machine);
  for (const RandomProgram::Round& round : program.rounds) {
    // A new reference each time, so that a reset which misses a page shows.
    machine::Machine reference(hardware, {});
    load(program, reference);
    const Trail expected = play(round, reference, Driver::reference);
    if (std::string text = difference(expected, play(round, machine, Driver::engine)); !text.empty()) return {text};
  }
  return {"", machine.jit_statistics()};
} catch (const jit::Mismatch& mismatch) {
  return {mismatch.what()};
}

RandomProgram shrink(RandomProgram program, const std::function<bool(const RandomProgram&)>& fails) {
  const auto attempt = [&](const auto& change) {
    RandomProgram smaller = program;
    change(smaller);
    if (fails(smaller)) program = std::move(smaller);
  };
  for (int pass = 0; pass < 3; ++pass) {
    for (std::size_t round = program.rounds.size(); round-- > 0;) {
      attempt([&](RandomProgram& smaller) {
        smaller.rounds.erase(smaller.rounds.begin() + static_cast<std::ptrdiff_t>(round));
      });
    }
    for (std::size_t index = 0; index < program.code.size(); ++index) {
      if (program.code[index][0] != nop)
        attempt([&](RandomProgram& smaller) { std::ranges::fill(smaller.code[index], nop); });
    }
  }
  return program;
}

std::string listing(const RandomProgram& program) {
  std::string text;
  cpu::Encoded encoded{program.origin};
  for (const RandomProgram::Instruction& bytes : program.code) {
    std::ranges::copy(bytes, encoded.bytes.begin());
    if (bytes[0] != nop)
      text += format("{}: {}\n", hex_address(encoded.address), cpu::disassemble(program.hardware.variant, encoded));
    encoded.address = static_cast<std::uint16_t>(encoded.address + bytes.size());
  }
  for (const RandomProgram::Round& round : program.rounds) {
    text += format("from {} with {}\n", hex_address(round.registers.pc), cpu::describe(round.registers));
  }
  return text;
}

}  // namespace test65::tests
