#include "base/format.h"
#include "judges.h"
#include "running.h"

namespace test65::gates {
namespace {

constexpr std::string_view first_program = "_start";
/// From here on the suite tests the rest of a C64.
constexpr std::string_view first_program_left_out = "trap1";
/// Past the line of BASIC that calls it.
constexpr std::uint16_t program_start = 0x0816;
constexpr std::uint64_t cycle_limit = 4'000'000'000;

namespace kernal {
constexpr std::uint16_t print_character = 0xFFD2;
constexpr std::uint16_t get_key = 0xFFE4;
constexpr std::uint16_t load_program = 0xE16F;
constexpr std::uint16_t basic_ready = 0xA474;
constexpr std::uint16_t name_length = 0x00B7;
constexpr std::uint16_t name_pointer = 0x00BB;
}  // namespace kernal

char from_petscii(std::uint8_t code) {
  if (code == '\r') return '\n';
  if (code >= 'A' && code <= 'Z') return static_cast<char>(code - 'A' + 'a');
  if (code >= 0xC1 && code <= 0xDA) return static_cast<char>(code - 0xC1 + 'A');
  return code >= ' ' && code <= '~' ? static_cast<char>(code) : ' ';
}

/// All that the programs need of the ROMs as code. They overwrite some of it, so each one gets it afresh.
void install_kernal(machine::Machine& machine) {
  constexpr std::uint16_t interrupt_entry = 0xFF48;
  constexpr std::uint16_t irq_vector = 0xFFFE;
  // Saves A, X and Y, then goes through $0316 for a BRK and $0314 for an IRQ.
  load(machine, interrupt_entry,
       Bytes{0x48, 0x8A, 0x48, 0x98, 0x48, 0xBA, 0xBD, 0x04, 0x01, 0x29, 0x10, 0xF0, 0x03, 0x6C, 0x16, 0x03, 0x6C, 0x14,
             0x03});
  load(machine, irq_vector, Bytes{interrupt_entry & 0xFF, interrupt_entry >> 8});
  constexpr std::uint8_t rts = 0x60;
  load(machine, kernal::print_character, Bytes{rts});
}

void start_program(machine::Machine& machine, const Path& path) {
  const Bytes file = read_bytes(path);
  if (file.size() <= 2) throw FileError(format("`{}` is too short", path.string()));
  load(machine, static_cast<std::uint16_t>(file[0] | file[1] << 8), std::span(file).subspan(2));
  install_kernal(machine);
  machine.state().set_registers({.pc = program_start});
}

std::string requested_file(const machine::Machine& machine) {
  const int address = machine.peek(kernal::name_pointer) | machine.peek(kernal::name_pointer + 1) << 8;
  std::string name;
  for (int offset = 0; offset < machine.peek(kernal::name_length); ++offset) {
    name += from_petscii(machine.peek(static_cast<std::uint16_t>(address + offset)));
  }
  return name == "sbcb(eb)" ? "sbcb_eb" : name;
}

}  // namespace

void judge_lorenz(machine::Machine& machine, std::span<const Path> files) {
  const Path& folder = files.front();
  const cpu::State& state = machine.state();
  for (const std::uint16_t entry :
       {kernal::print_character, kernal::get_key, kernal::load_program, kernal::basic_ready}) {
    machine.add_pause(entry);
  }
  start_program(machine, folder / first_program);
  std::uint64_t programs = 1;
  while (true) {
    run_to_pause(machine, cycle_limit);
    if (state.pc == kernal::get_key) fail(machine, "a program found an error and waits for a key");
    if (state.pc == kernal::basic_ready) fail(machine, "a program went back to BASIC");
    if (state.pc == kernal::print_character) std::putchar(from_petscii(state.a));
    if (state.pc != kernal::load_program) {
      step(machine);
      continue;
    }
    const std::string name = requested_file(machine);
    if (name == first_program_left_out) break;
    start_program(machine, folder / name);
    ++programs;
  }
  std::fputs(format("\n{} programs ran\n", programs).c_str(), stdout);
}

}  // namespace test65::gates
