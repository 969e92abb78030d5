#pragma once

// The code that runs along an edge: it puts the slots in their homes, counts the cycles and goes on.

#include <vector>

#include "jit/x64/allocator.h"

namespace test65::jit::x64 {

/// An edge, with where its values were when it was taken. Its code can then be placed out of the way.
struct Departure {
  const Edge* edge = nullptr;
  Location pc{};
  std::array<Location, slot_count> slots{};
};

class EdgeWriter {
 public:
  EdgeWriter(x86::Assembler& assembler, const Runtime& runtime, std::size_t block_count);

  const asmjit::Label& label_of(std::size_t block) const { return labels_[block]; }

  /// `falls_into` is the block whose code comes next, if any.
  void write(const Departure& departure, std::optional<std::size_t> falls_into = std::nullopt);

 private:
  void move_slots(const Departure& departure);
  void store_pc(const Location& pc);
  void write_link(const Departure& departure);

  x86::Assembler& assembler_;
  const Runtime& runtime_;
  std::vector<asmjit::Label> labels_;
};

}  // namespace test65::jit::x64
