#pragma once

// The command line, parsed.

#include <span>
#include <string>
#include <variant>
#include <vector>

#include "base/diagnostic.h"
#include "model/selection.h"
#include "run/exec/exec.h"
#include "run/runner.h"

namespace test65::cli {

/// Whose command line, output and exit codes apply. The program's name decides.
enum class Dialect { test65, sim6502 };

Dialect dialect_of(const std::string& program_path);

struct RunCommand {
  std::vector<std::string> paths;
  model::Selection selection;
  run::RunOptions run;
  std::string backend = "sim";
  std::string junit_path;
  bool list = false;
  bool quiet = false;
  bool trace = false;
  bool debug = false;
};

struct ExecCommand {
  run::ExecOptions exec;
  bool prints_cycles = false;
};

/// Help or the version: print it, and exit 0.
struct Message {
  std::string text;
};

/// A Diagnostic is bad usage.
using Command = std::variant<RunCommand, ExecCommand, Message, Diagnostic>;

/// `arguments` leaves out the program's name.
Command parse_command(Dialect dialect, std::span<const std::string> arguments);

}  // namespace test65::cli
