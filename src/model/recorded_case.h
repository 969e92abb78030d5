#pragma once

// What another simulator did from a given state, and how that compares with what happens here.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace test65::model {

struct ProcessorState {
  std::uint16_t pc = 0;
  std::uint8_t s = 0;
  std::uint8_t a = 0;
  std::uint8_t x = 0;
  std::uint8_t y = 0;
  std::uint8_t p = 0;
  /// Memory that is not listed is zero at the start, and unchanged at the end.
  std::map<std::uint16_t, std::uint8_t> ram{};
};

using Write = std::pair<std::uint16_t, std::uint8_t>;

struct Answer {
  ProcessorState state{};
  std::uint64_t cycles = 0;
  /// In order, without the dummy write of a read-modify-write. Absent if they were not recorded.
  std::optional<std::vector<Write>> writes{};
};

struct RecordedCase {
  std::string name;
  ProcessorState initial{};
  std::uint32_t steps = 1;
  /// Absent if the recording simulator refused the case.
  std::optional<Answer> answer{};
};

constexpr std::uint32_t max_case_steps = 1'000'000;

/// A file's name without its folder, and a case's name.
using CaseId = std::pair<std::string, std::string>;

/// A case that may differ from its recording.
struct Allowance {
  /// The file that lists it.
  std::string listed_in;
  /// Whichever of these is given must be met instead.
  std::optional<ProcessorState> state{};
  std::optional<std::uint64_t> cycles{};
  std::optional<std::vector<Write>> writes{};
};

struct ReplayResult {
  enum class Outcome : std::uint8_t {
    same,
    allowed,
    /// It ran here, and was refused there.
    better,
    error,
  };

  const RecordedCase* recorded = nullptr;
  Outcome outcome = Outcome::same;
  Answer answer{};
  /// These are filled in for an error.
  std::vector<std::string> differences{};
  std::vector<std::string> disassembly{};
};

}  // namespace test65::model
