#pragma once

// Divides a loaded program into runs of bytes, each with the lines and labels that are its own.

#include "cpu/disassembler.h"
#include "model/insight.h"
#include "model/machine_setup.h"

namespace test65::insight {

/// Names a byte of the machine, whichever mirror or bank window shows it. RAM comes first.
using Location = std::uint32_t;

Location location_of(const model::MachineSetup& setup, CodePlace place);

struct PartLine {
  const program::SymbolFile* file = nullptr;
  const program::LineRange* range = nullptr;
};

/// A segment, a bank or a stretch of loaded memory.
struct Part {
  model::MeasuredCode::PartName name;
  /// Of its first byte, as it was linked to run.
  std::uint16_t address = 0;
  Location location = 0;
  Bytes bytes{};
  bool is_resident = true;
  /// Null unless it is a segment.
  const program::SymbolFile* file = nullptr;
  std::uint32_t segment = 0;
  std::vector<PartLine> lines{};
  std::multimap<std::uint16_t, const program::Symbol*> labels{};

  bool holds(std::uint32_t at) const { return at - address < bytes.size(); }
  bool holds_location(Location at) const { return at - location < bytes.size(); }
  cpu::Encoded encoded_at(std::uint16_t at) const;
  CodePlace place_of(const model::MachineSetup& setup, std::uint16_t at) const;
};

/// The last has no bytes. It is for code that no image has, and gets the lines and labels that no other part does.
std::vector<Part> find_parts(const model::MachineSetup& setup, const program::Symbols& symbols,
                             const Measurements& ran);

}  // namespace test65::insight
