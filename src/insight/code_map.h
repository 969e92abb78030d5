#pragma once

// Every instruction of a loaded program, reached or not, with its source lines and its routine.

#include "cpu/disassembler.h"
#include "model/insight.h"
#include "model/machine_setup.h"

namespace test65::insight {

struct MappedInstruction {
  /// Where it was linked to run.
  CodePlace place{};
  /// Indexes into the CodeMap.
  std::size_t part = 0;
  std::size_t routine = 0;
  /// Zero if no image has its bytes: the program or a test put it there.
  std::uint8_t length = 0;
  std::array<std::uint8_t, cpu::max_instruction_length> bytes{};
  /// False if the machine does not start with it in place: it is copied there, or its bank or overlay is not loaded.
  bool is_resident = false;
  /// The most telling first: one on disk, then C, then the line that invokes a macro, then the macro's body.
  std::vector<model::CodeLine> lines{};
  /// What was measured of it, at any mirror.
  InstructionTally tally{};

  cpu::Encoded encoded() const { return {place.address, bytes, place.bank}; }
};

struct MappedRoutine {
  /// A `.proc` by its full name, a C function by its C name, else a label, else "$C000".
  std::string name;
  std::size_t part = 0;
  std::uint16_t address = 0;
};

struct CodeMap {
  /// The one that the processor runs at that place, or null.
  const MappedInstruction* at(CodePlace place) const;

  cpu::Variant variant = cpu::Variant::nmos;
  std::vector<model::MeasuredCode::PartName> parts{};
  /// In order of part and address.
  std::vector<MappedInstruction> instructions{};
  std::vector<MappedRoutine> routines{};
  /// As in MeasuredCode.
  std::map<std::string, std::string> sources{};
  /// Indexes of instructions: by their own places, and by every place that was measured.
  std::map<CodePlace, std::size_t> by_place{};
  /// The places that were called and have no instruction, as a mock may not, each with its routine.
  std::map<CodePlace, std::size_t> empty_routines{};
};

/// What `ran` is code for certain, and leads to more where the symbols do not tell code from data.
/// The processor is the setup's own unless one is given.
CodeMap map_code(const model::MachineSetup& setup, const program::Symbols& symbols, const Measurements& ran,
                 std::optional<cpu::Variant> variant = {});

}  // namespace test65::insight
