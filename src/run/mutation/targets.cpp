#include "run/mutation/targets.h"

#include "base/format.h"
#include "base/text.h"
#include "run/mutation/homes.h"

namespace test65::run {
namespace {

model::Mutant place_of(const insight::MappedInstruction& instruction, const insight::CodeMap& map) {
  model::Mutant place{.address = instruction.place.address, .bank = instruction.place.bank};
  if (!instruction.lines.empty()) {
    place.file = instruction.lines.front().path;
    place.line = instruction.lines.front().number;
  }
  const insight::MappedRoutine& routine = map.routines[instruction.routine];
  if (routine.name != hex_address(routine.address) && routine.address <= place.address) {
    place.symbol = routine.name;
    place.offset = place.address - routine.address;
  }
  return place;
}

/// The debug files that name a source which is on disk. The rest of their code is taken for a library's.
std::set<const program::SymbolFile*> files_with_sources(const insight::CodeMap& map,
                                                        std::span<const insight::Part> parts) {
  std::set<const program::SymbolFile*> files;
  for (const insight::MappedInstruction& instruction : map.instructions) {
    if (!instruction.lines.empty() && map.sources.contains(instruction.lines.front().path))
      files.insert(parts[instruction.part].file);
  }
  files.erase(nullptr);
  return files;
}

std::set<const model::MachineSetup*> setups_of(const Job& job) {
  std::set<const model::MachineSetup*> setups;
  for (const model::Test& test : job.tests) {
    if (!test.skip) setups.insert(test.machine.get());
  }
  return setups;
}

}  // namespace

MutationTargets::MutationTargets(const model::Plan& plan, const model::PlanMeasurements& measured,
                                 std::span<const std::string> routines)
    : routines_(routines) {
  const Measurements nothing;
  for (const model::Suite& suite : plan.suites) {
    for (const model::Test& test : suite.tests) {
      if (test.skip || setups_.contains(test.machine.get())) continue;
      const auto ran = measured.by_setup.find(test.machine.get());
      add_setup(*test.machine, *test.symbols, ran != measured.by_setup.end() ? ran->second : nothing);
    }
  }
  for (const std::string& name : routines) {
    if (found_routines_.contains(name)) continue;
    const std::vector<std::string_view> names(all_routines_.begin(), all_routines_.end());
    throw Diagnostic{.message = format("no routine named `{}` in the programs that the tests load", name),
                     .help = suggest(name, names)};
  }
}

const std::string& MutationTargets::identity_of(const std::string& path) {
  const auto [known, is_new] = identities_.try_emplace(path);
  return is_new ? known->second = file_identity(path) : known->second;
}

std::vector<bool> MutationTargets::choose_routines(const insight::CodeMap& map, std::span<const insight::Part> parts,
                                                   const program::Symbols& symbols) {
  std::vector<bool> chosen(map.routines.size(), routines_.empty());
  for (const std::string& name : routines_) {
    const auto resolved = symbols.resolve(name, {});
    const program::Symbol* const* label = std::get_if<const program::Symbol*>(&resolved);
    for (std::size_t index = 0; index < chosen.size(); ++index) {
      const insight::MappedRoutine& routine = map.routines[index];
      all_routines_.insert(routine.name);
      const auto [first, end] = parts[routine.part].labels.equal_range(routine.address);
      const bool has_label =
          label != nullptr && std::any_of(first, end, [&](const auto& entry) { return entry.second == *label; });
      if (!has_label && routine.name != name && !routine.name.starts_with(name + ".")) continue;
      chosen[index] = true;
      found_routines_.insert(name);
    }
  }
  return chosen;
}

/// Suites may load one program in different ways, and with or without its debug file.
std::size_t MutationTargets::add(Target target, const std::optional<Key>& in_segment, const Key& in_image) {
  if (in_segment && by_segment_.contains(*in_segment)) return by_segment_[*in_segment];
  std::size_t number = by_image_.try_emplace(in_image, size()).first->second;
  // Overlays can have the same instruction at one address.
  if (in_segment && with_segment_.contains(number)) number = size();
  if (number == size()) {
    targets_.push_back(std::move(target));
  } else if (in_segment) {
    targets_[number] = std::move(target);
  }
  if (in_segment) with_segment_.insert(by_segment_[*in_segment] = number);
  return number;
}

void MutationTargets::add_setup(const model::MachineSetup& setup, const program::Symbols& symbols,
                                const Measurements& ran) {
  const insight::CodeMap map = insight::map_code(setup, symbols, ran);
  const std::vector<insight::Part> parts = insight::find_parts(setup, symbols, ran);
  const std::vector<bool> chosen = choose_routines(map, parts, symbols);
  const std::set<const program::SymbolFile*> with_sources = files_with_sources(map, parts);
  const HomeFinder finder(setup, parts);
  EquivalenceProver& prover = provers_.emplace_back(map.variant);
  InSetup& in_setup = setups_[&setup];
  std::map<std::size_t, std::size_t> target_of_instruction;
  for (std::size_t index = 0; index < map.instructions.size(); ++index) {
    const insight::MappedInstruction& instruction = map.instructions[index];
    if (instruction.length == 0) continue;
    const insight::Part& part = parts[instruction.part];
    const std::uint16_t address = instruction.place.address;
    prover.add(instruction.encoded(),
               part.labels.contains(address) || map.routines[instruction.routine].address == address);
    std::vector<model::Patch> homes = finder.homes_of(instruction);
    if (!chosen[instruction.routine] || homes.empty()) continue;

    Target target{map.variant, instruction.encoded(), place_of(instruction, map), &prover};
    std::fill(target.instruction.bytes.begin() + instruction.length, target.instruction.bytes.end(), 0);
    const auto key = [&](const std::string& path, std::size_t piece) {
      return Key{identity_of(path), piece, address, target.instruction.bytes, map.variant};
    };
    const Key in_image = key(finder.path_of(homes.back()), instruction.place.bank);
    const auto in_segment = part.file != nullptr ? std::optional(key(part.name.program, part.segment)) : std::nullopt;
    if (const auto source = map.sources.find(target.place.file); source != map.sources.end()) {
      sources_.insert(*source);
    } else if (routines_.empty() && with_sources.contains(part.file)) {
      library_instructions_.insert(in_image);
      continue;
    }
    in_setup.homes[target_of_instruction[index] = add(std::move(target), in_segment, in_image)] = std::move(homes);
  }
  for (const auto& [place, index] : map.by_place) {
    if (target_of_instruction.contains(index)) in_setup.by_place[place] = target_of_instruction[index];
  }
}

std::set<std::size_t> MutationTargets::run_in(const model::PlanMeasurements& measured) const {
  std::set<std::size_t> targets;
  for (const auto& [setup, ran] : measured.by_setup) {
    const std::map<CodePlace, std::size_t>& by_place = setups_.at(setup).by_place;
    for (const auto& [place, tally] : ran.instructions) {
      if (const auto found = by_place.find(place); found != by_place.end()) targets.insert(found->second);
    }
  }
  return targets;
}

std::set<std::size_t> MutationTargets::loaded_by(const Job& job) const {
  std::set<std::size_t> targets;
  for (const model::MachineSetup* setup : setups_of(job)) {
    for (const auto& [target, homes] : setups_.at(setup).homes) targets.insert(target);
  }
  return targets;
}

std::vector<model::Patch> MutationTargets::patches(std::size_t target, const Bytes& bytes, const Job& job) const {
  std::vector<model::Patch> patches;
  for (const model::MachineSetup* setup : setups_of(job)) {
    const auto& homes = setups_.at(setup).homes;
    if (const auto found = homes.find(target); found != homes.end()) {
      for (const model::Patch& home : found->second) patches.push_back({home.source, home.offset, bytes});
    }
  }
  return patches;
}

}  // namespace test65::run
