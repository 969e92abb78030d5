#include "run/exec/sim65_calls.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include "base/format.h"

namespace test65::run {
namespace {

enum Call : std::uint16_t {
  open_call = program::first_sim65_call,
  close_call,
  read_call,
  write_call,
  args_call,
  exit_call
};

/// Later versions of cc65 put more calls just below. Running on into the known ones would do the wrong thing quietly.
constexpr std::uint16_t first_later_call = 0xFFF0;

constexpr std::size_t max_path_length = 1024;

/// From the values in cc65's fcntl.h.
int host_flags(unsigned flags) {
  const int access = (flags & 3) == 3 ? O_RDWR : (flags & 2) != 0 ? O_WRONLY : O_RDONLY;
  const auto with = [&](unsigned guest, int host) { return (flags & guest) != 0 ? host : 0; };
  return access | with(0x10, O_CREAT) | with(0x20, O_TRUNC) | with(0x40, O_APPEND) | with(0x80, O_EXCL);
}

}  // namespace

Sim65Calls::Sim65Calls(machine::Machine& machine, const program::ProgramFile& program,
                       std::span<const std::string> arguments, std::span<const Path> allowed_folders)
    : machine_(machine),
      state_(machine.state()),
      c_stack_pointer_(program.sim65_stack_pointer.value()),
      first_trapped_(static_cast<std::uint16_t>(std::max<std::size_t>(first_later_call, program.blocks.front().end()))),
      arguments_(arguments),
      files_(allowed_folders) {
  for (std::uint16_t address = first_trapped_; address <= exit_call; ++address) machine.add_pause(address);
}

bool Sim65Calls::is_call(std::uint16_t address) const { return address >= first_trapped_ && address <= exit_call; }

std::optional<int> Sim65Calls::carry_out() {
  int result = 0;
  switch (state_.pc) {
    case open_call: result = open(); break;
    case close_call: result = files_.close(last_argument()); break;
    case read_call: result = read(); break;
    case write_call: result = write(); break;
    case args_call: result = pass_arguments(); break;
    case exit_call: return state_.a;
    default:
      throw Error(format("the program called {}, which is not one of sim65's six calls", hex_address(state_.pc)));
  }
  state_.a = static_cast<std::uint8_t>(result);
  state_.x = static_cast<std::uint8_t>(result >> 8);
  cpu::return_from_subroutine(state_);
  return std::nullopt;
}

std::uint16_t Sim65Calls::last_argument() const { return static_cast<std::uint16_t>(state_.a | state_.x << 8); }

std::uint16_t Sim65Calls::word_at(unsigned address) const {
  return static_cast<std::uint16_t>(machine_.peek(static_cast<std::uint16_t>(address)) |
                                    machine_.peek(static_cast<std::uint16_t>(address + 1)) << 8);
}

void Sim65Calls::set_bytes(unsigned address, std::span<const std::uint8_t> bytes) {
  for (const std::uint8_t byte : bytes) machine_.poke(static_cast<std::uint16_t>(address++), byte);
}

void Sim65Calls::set_word(unsigned address, unsigned value) {
  set_bytes(address, std::array{static_cast<std::uint8_t>(value), static_cast<std::uint8_t>(value >> 8)});
}

std::uint16_t Sim65Calls::pop(unsigned size) {
  const std::uint16_t top = word_at(c_stack_pointer_);
  set_word(c_stack_pointer_, top + size);
  return word_at(top);
}

/// It is variadic: every argument is on the C stack, and Y says how many bytes they take.
int Sim65Calls::open() {
  const unsigned optional_size = static_cast<std::uint8_t>(state_.y - 4);
  const unsigned given_mode = pop(optional_size);
  const unsigned mode = optional_size < 2 ? 3 : given_mode;
  const unsigned flags = pop();
  std::string path;
  for (std::uint16_t address = pop(); machine_.peek(address) != 0; ++address) {
    if (path.size() == max_path_length) return -1;
    path += static_cast<char>(machine_.peek(address));
  }
  return files_.open(path, host_flags(flags), ((mode & 1) != 0 ? S_IRUSR : 0) | ((mode & 2) != 0 ? S_IWUSR : 0));
}

int Sim65Calls::read() {
  Bytes bytes(last_argument());
  const std::uint16_t buffer = pop();
  const int count = files_.read(pop(), bytes);
  set_bytes(buffer, std::span(bytes).first(static_cast<std::size_t>(std::max(count, 0))));
  return count;
}

int Sim65Calls::write() {
  Bytes bytes(last_argument());
  std::uint16_t address = pop();
  for (std::uint8_t& byte : bytes) byte = machine_.peek(address++);
  return files_.write(pop(), bytes);
}

/// Builds argv on the C stack, stores its address where A and X point, and returns argc.
int Sim65Calls::pass_arguments() {
  std::size_t size = 2;
  for (const std::string& argument : arguments_) size += argument.size() + 3;
  const unsigned old_top = word_at(c_stack_pointer_);
  if (size > old_top) throw Error("the arguments do not fit on the program's C stack");

  unsigned entry = old_top - 2 * static_cast<unsigned>(arguments_.size() + 1);
  unsigned top = entry;
  set_word(last_argument(), entry);
  for (const std::string& argument : arguments_) {
    top -= static_cast<unsigned>(argument.size() + 1);
    set_bytes(top, {reinterpret_cast<const std::uint8_t*>(argument.c_str()), argument.size() + 1});
    set_word(entry, top);
    entry += 2;
  }
  set_word(entry, 0);
  set_word(c_stack_pointer_, top);
  return static_cast<int>(arguments_.size());
}

}  // namespace test65::run
