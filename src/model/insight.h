#pragma once

// Coverage and profile in a program's own terms. It is plain data, with no pointers into a Plan.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/measurements.h"

namespace test65::model {

/// One of the source lines that an instruction came from.
struct CodeLine {
  /// As `display_path` gives it if the file is on disk, and otherwise as the debug file does.
  std::string path;
  std::uint32_t number = 0;
  /// In a macro's body, where this copy of the line starts.
  std::optional<std::uint16_t> copy{};
};

/// What shards store and add up. It goes by instruction, since a line's count is a maximum, and those do not add.
struct MeasuredCode {
  struct Instruction {
    /// Of its routine's first instruction.
    std::uint16_t routine = 0;
    std::string disassembly{};
    /// One that can go either way.
    bool is_branch = false;
    /// Where a branch or a JMP goes.
    std::optional<std::uint16_t> target{};
    /// Whether the next instruction can follow it.
    bool goes_on = false;
    /// The most telling first.
    std::vector<CodeLine> lines{};
    InstructionTally tally{};
  };

  /// A segment, bank or image. In it, an address names one instruction.
  struct PartName {
    std::string program;
    std::string part;

    auto operator<=>(const PartName&) const = default;
  };

  struct Part {
    std::map<std::uint16_t, Instruction> instructions{};
    std::map<std::uint16_t, std::string> routines{};
  };

  using Place = std::pair<PartName, std::uint16_t>;

  void add(const MeasuredCode& other);

  Detail detail = Detail::counts;
  /// The text of each source file that is on disk. It is empty if the file has changed since the build.
  std::map<std::string, std::string> sources{};
  std::map<PartName, Part> parts{};
  /// By the calling instruction, and then the first one of the routine called.
  std::map<std::pair<Place, Place>, CallTally> calls{};
};

struct Reached {
  void count(std::uint64_t runs) {
    ++all;
    hit += runs > 0 ? 1 : 0;
  }

  std::size_t hit = 0;
  std::size_t all = 0;
};

struct Coverage {
  Reached lines{};
  /// Two for each branch.
  Reached ways{};
};

/// What reports render. Numbers that name a source or a routine are indexes. Cycles need Detail::cycles.
struct Insight {
  struct Branch {
    std::uint64_t taken = 0;
    std::uint64_t not_taken = 0;
  };

  /// An instruction counts for each of its lines, so the cycles of all lines can come to more than the total.
  struct Line {
    /// Of its most executed instruction; in a macro's body, summed over the copies.
    std::uint64_t runs = 0;
    std::uint64_t cycles = 0;
    std::uint64_t crossing_cycles = 0;
    std::vector<Branch> branches{};
  };

  struct Source {
    /// A listing is a disassembly that stands in for the source of code without lines.
    enum class Kind : std::uint8_t { on_disk, missing, listing };

    /// For a listing, a plain file name that no other listing has.
    std::string path;
    Kind kind = Kind::missing;
    /// Coverage counts the files on disk, and the listing of a program that has no lines at all.
    bool is_covered = false;
    /// Empty if it is missing, or has changed since the build.
    std::string text{};
    /// Only those with code, by number from 1.
    std::map<std::uint32_t, Line> lines{};

    /// Added to `sum`.
    Coverage coverage(Coverage sum = {}) const;
  };

  struct Position {
    std::size_t source = 0;
    std::uint32_t line = 0;

    auto operator<=>(const Position&) const = default;
  };

  struct Cost {
    std::uint64_t instructions = 0;
    std::uint64_t cycles = 0;
    std::uint64_t crossing_cycles = 0;

    void add(const InstructionTally& tally) {
      instructions += tally.runs;
      cycles += tally.cycles;
      crossing_cycles += tally.crossing_cycles;
    }
  };

  struct Routine {
    /// No other routine has it.
    std::string name;
    Position position{};
    /// False if it is only an address that was called, such as a mock's.
    bool has_code = false;
    /// Of its first instruction.
    std::uint64_t runs = 0;
    /// The same, less the jumps back to it from within the routine.
    std::uint64_t calls = 0;
    Cost exclusive{};
    /// With what it calls. Routines that call each other in a ring each get the cycles of the whole ring.
    std::uint64_t inclusive_cycles = 0;
    /// `exclusive`, by the most telling line of each instruction that ran.
    std::map<Position, Cost> costs{};
  };

  struct Call {
    std::size_t caller = 0;
    std::size_t callee = 0;
    Position site{};
    std::uint64_t calls = 0;
    std::uint64_t cycles = 0;
    /// The callee can lead back to the caller, so `cycles` may count some more than once.
    bool is_recursive = false;
  };

  Detail detail = Detail::counts;
  std::vector<Source> sources{};
  std::vector<Routine> routines{};
  std::vector<Call> calls{};
  Cost total{};
};

}  // namespace test65::model
