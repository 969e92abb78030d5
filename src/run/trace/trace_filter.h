#pragma once

#include <functional>

#include "base/streams.h"
#include "model/machine_setup.h"

namespace test65::run {

/// A line is selected if any of these selects it, or if none is given.
struct TraceFilter {
  std::vector<std::string> routines;
  std::vector<model::AddressRange> addresses;
  std::vector<model::AddressRange> writes;
  bool calls = false;
  bool interrupts = false;
  bool io = false;
  bool faults = false;
  /// Lines to show before and after each selected one.
  std::size_t context = 0;
};

constexpr std::size_t max_trace_context = 100'000;

/// Passes on the selected lines, their context and their tests' headings, as a trace again. Returns how many were
/// selected, and throws FileError for what is not a trace.
std::uint64_t filter_trace(LineReader& input, const TraceFilter& filter,
                           const std::function<void(std::string_view)>& write_line);

}  // namespace test65::run
