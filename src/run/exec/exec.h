#pragma once

// Runs a whole program, rather than a test.

#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "machine/engine.h"
#include "model/insight.h"
#include "run/trace/tracer.h"

namespace test65::run {

struct ExecOptions {
  /// The program's file, then its arguments.
  std::vector<std::string> command;
  machine::EngineSettings engine{};
  /// 0 for none.
  std::uint64_t max_cycles = 0;
  std::optional<cpu::Variant> variant{};
  /// Empty to go by the file's content.
  std::string format{};
  std::optional<std::uint16_t> load_address{};
  std::optional<std::uint16_t> start{};
  std::optional<std::uint16_t> success{};
  /// Where the program may open files, besides the working directory.
  std::vector<Path> allowed_folders{};
  Tracing tracing{};
  std::optional<Detail> measures{};
  /// For the trace and the measurements.
  program::Symbols symbols{};
};

struct ExecResult {
  int status = 0;
  std::uint64_t cycles = 0;
  /// Why it stopped, unless it chose to.
  std::string problem{};
  std::optional<model::MeasuredCode> measured{};
};

/// Throws FileError if the program cannot be loaded as asked.
ExecResult exec(const ExecOptions& options);

}  // namespace test65::run
