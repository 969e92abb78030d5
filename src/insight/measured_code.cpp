#include "insight/measured_code.h"

#include <set>

#include "insight/code_finder.h"

namespace test65::insight {
namespace {

using model::MeasuredCode;

MeasuredCode::Instruction measured_instruction(const CodeMap& map, const MappedInstruction& instruction) {
  MeasuredCode::Instruction measured{map.routines[instruction.routine].address,
                                     "(made at run time)",
                                     instruction.tally.jumps > 0,
                                     std::nullopt,
                                     false,
                                     instruction.lines,
                                     instruction.tally};
  if (instruction.length == 0) return measured;
  const cpu::Instruction& row = cpu::opcode_table(map.variant)[instruction.bytes[0]];
  measured.disassembly = cpu::disassemble(map.variant, instruction.encoded());
  measured.is_branch = cpu::is_branch(row.op) && row.op != cpu::Op::bra;
  if (row.op != cpu::Op::jsr) measured.target = target_of(row, instruction.encoded());
  measured.goes_on = goes_on(row.op);
  return measured;
}

}  // namespace

MeasuredCode measured_code(const CodeMap& map, const Measurements& measured, Detail detail) {
  MeasuredCode code{detail, map.sources};
  for (const MappedRoutine& routine : map.routines)
    code.parts[map.parts[routine.part]].routines.emplace(routine.address, routine.name);
  for (const MappedInstruction& instruction : map.instructions) {
    code.parts[map.parts[instruction.part]].instructions.emplace(instruction.place.address,
                                                                 measured_instruction(map, instruction));
  }
  for (const auto& [places, tally] : measured.calls) {
    const MappedInstruction* site = map.at(places.first);
    if (site == nullptr) continue;
    const MappedInstruction* target = map.at(places.second);
    const MappedRoutine& callee =
        map.routines[target != nullptr ? target->routine : map.empty_routines.at(places.second)];
    CallTally& sum =
        code.calls[{{map.parts[site->part], site->place.address}, {map.parts[callee.part], callee.address}}];
    sum = {sum.calls + tally.calls, sum.cycles + tally.cycles};
  }
  return code;
}

MeasuredCode measured_code(const model::Plan& plan, const model::PlanMeasurements& measurements) {
  // Setups that differ only in their rules are mapped once.
  const auto program_of = [](const model::MachineSetup& setup) {
    return std::tuple(setup.system, setup.loads, setup.roms, setup.cartridge, setup.rom_segments);
  };
  struct Program {
    const model::MachineSetup* setup;
    program::Symbols symbols{};
    Measurements measured{};
  };
  std::vector<Program> programs;
  std::map<decltype(program_of({})), std::size_t> indexes;
  std::set<const model::MachineSetup*> counted;
  for (const model::Suite& suite : plan.suites) {
    for (const model::Test& test : suite.tests) {
      if (!test.machine) continue;
      const auto [index, is_new] = indexes.try_emplace(program_of(*test.machine), programs.size());
      if (is_new) programs.push_back({test.machine.get()});
      Program& program = programs[index->second];
      if (test.symbols && test.symbols->files().size() > program.symbols.files().size())
        program.symbols = *test.symbols;
      const auto measured = measurements.by_setup.find(test.machine.get());
      if (measured != measurements.by_setup.end() && counted.insert(measured->first).second)
        program.measured.add(measured->second);
    }
  }
  MeasuredCode all{measurements.detail};
  for (const auto& [setup, symbols, measured] : programs)
    all.add(measured_code(map_code(*setup, symbols, measured), measured, all.detail));
  return all;
}

}  // namespace test65::insight
