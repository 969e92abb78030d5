#pragma once

// What cc65's sim6502 target expects of its simulator: C functions at fixed addresses, which take their last argument
// in A and X and the others on the C stack.

#include <stdexcept>

#include "machine/machine.h"
#include "program/program_file.h"
#include "run/exec/guest_files.h"

namespace test65::run {

class Sim65Calls {
 public:
  struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
  };

  Sim65Calls(machine::Machine& machine, const program::ProgramFile& program, std::span<const std::string> arguments,
             std::span<const Path> allowed_folders);

  bool is_call(std::uint16_t address) const;

  /// Carries out the call at PC and returns from it, in no cycles. For `exit`, gives the program's status instead.
  std::optional<int> carry_out();

 private:
  int open();
  int read();
  int write();
  int pass_arguments();

  std::uint16_t last_argument() const;
  std::uint16_t pop(unsigned size = 2);
  std::uint16_t word_at(unsigned address) const;
  void set_word(unsigned address, unsigned value);
  void set_bytes(unsigned address, std::span<const std::uint8_t> bytes);

  machine::Machine& machine_;
  cpu::State& state_;
  std::uint8_t c_stack_pointer_;
  std::uint16_t first_trapped_;
  std::span<const std::string> arguments_;
  GuestFiles files_;
};

}  // namespace test65::run
