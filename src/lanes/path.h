#pragma once

// The lanes that have so far gone the same way through a sweep's block, and the machine as they have it.

#include <vector>

#include "lanes/numbers.h"
#include "lanes/start.h"

namespace test65::lanes {

struct Word {
  Value low{};
  Value high{};
  /// Where it is a fixed address plus a byte, those two. A read is then a single look-up.
  std::optional<std::pair<std::uint16_t, Value>> in_table{};

  static constexpr Word fixed(unsigned number) { return {byte(number), byte(number >> 8)}; }
  std::optional<std::uint16_t> number() const {
    if (!is_fixed(low) || !is_fixed(high)) return std::nullopt;
    return static_cast<std::uint16_t>(number_of(low) | number_of(high) << 8);
  }
};

struct Processor {
  Value a{};
  Value x{};
  Value y{};
  Value s{};
  Value carry{};
  Value overflow{};
  Value interrupt_disable{};
  Value decimal{};
  Word nz{};
};

struct Cell {
  std::uint16_t address = 0;
  Value value{};
};

struct Path {
  /// The bit for its lanes. It may also be set for lanes that have been left over, and in other lanes its values mean
  /// nothing.
  Value mask = bit(true);
  /// Those of its lanes that are samples, and have not been left over.
  Samples samples = ~Samples();
  std::uint16_t pc = 0;
  Processor processor{};
  /// It has taken the sum of these.
  std::int64_t fixed_cycles = 0;
  Number varying_cycles{};
  /// What it has written at fixed addresses, in their order.
  std::vector<Cell> cells{};
  std::vector<Number> variables{};
  /// How many samples it had when it last had twice as many or more, and how large the graph was then.
  std::size_t thinned_to = 0;
  std::size_t thinned_at = 0;
};

/// What all paths of a recording add to.
struct Recording {
  Recording(const Start& machine, InstructionSet set) : start(machine), graph(set) {}

  /// Leaves the path's lanes in which the bit is set to the scalar engines.
  void leave_if(Path& path, Value bit) {
    const Value leaving = graph.both(path.mask, bit);
    left_over = graph.either(left_over, leaving);
    path.samples &= ~graph.samples_where(leaving);
  }
  void leave(Path& path) {
    leave_if(path, bit(true));
    path.mask = bit(false);
  }

  /// Keeps only the lanes in which the bit is set.
  void narrow(Path& path, Value bit) {
    path.mask = graph.both(path.mask, bit);
    path.samples &= graph.samples_where(bit);
  }

  Number cycles_of(const Path& path) { return numbers.add(path.varying_cycles, numbers.constant(path.fixed_cycles)); }

  const Start& start;
  Graph graph;
  Numbers numbers{graph};
  Value left_over = bit(false);
};

}  // namespace test65::lanes
