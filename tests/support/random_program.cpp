#include "support/random_program.h"

#include <algorithm>

#include "base/format.h"
#include "cpu/disassembler.h"
#include "cpu/instructions.h"

namespace test65::tests {
namespace {

constexpr std::uint8_t nop = 0xEA;
constexpr std::uint16_t kernal = 0xE000;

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
  if (program.measured) machine.measure(*program.measured);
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
