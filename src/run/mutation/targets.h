#pragma once

// The instructions to mutate. One that several machines load is one target.

#include <deque>
#include <set>

#include "insight/code_map.h"
#include "insight/parts.h"
#include "model/mutation.h"
#include "run/mutation/equivalence.h"
#include "run/mutation/operators.h"
#include "run/seat.h"

namespace test65::run {

class MutationTargets {
 public:
  struct Target {
    cpu::Variant variant;
    cpu::Encoded instruction;
    /// What its mutants have in common.
    model::Mutant place;
    const EquivalenceProver* prover;
  };

  /// With no `routines`, all code is taken. Throws a Diagnostic for one that there is not.
  MutationTargets(const model::Plan& plan, const model::PlanMeasurements& measured,
                  std::span<const std::string> routines);

  std::size_t size() const { return targets_.size(); }
  const Target& operator[](std::size_t target) const { return targets_[target]; }

  std::set<std::size_t> run_in(const model::PlanMeasurements& measured) const;
  std::set<std::size_t> loaded_by(const Job& job) const;
  /// They put `bytes` wherever the job's machines keep the target.
  std::vector<model::Patch> patches(std::size_t target, const Bytes& bytes, const Job& job) const;

  const std::map<std::string, std::string>& sources() const { return sources_; }
  std::size_t library_instructions() const { return library_instructions_.size(); }

 private:
  struct InSetup {
    std::map<CodePlace, std::size_t> by_place;
    /// By target, and without bytes.
    std::map<std::size_t, std::vector<model::Patch>> homes;
  };
  /// A file, a segment or bank of it, and an instruction there.
  using Key = std::tuple<std::string, std::size_t, std::uint16_t, std::array<std::uint8_t, 3>, cpu::Variant>;

  void add_setup(const model::MachineSetup& setup, const program::Symbols& symbols, const Measurements& ran);
  std::vector<bool> choose_routines(const insight::CodeMap& map, std::span<const insight::Part> parts,
                                    const program::Symbols& symbols);
  std::size_t add(Target target, const std::optional<Key>& in_segment, const Key& in_image);
  const std::string& identity_of(const std::string& path);

  std::span<const std::string> routines_;
  std::set<std::string_view> found_routines_;
  std::set<std::string> all_routines_;
  std::vector<Target> targets_;
  std::deque<EquivalenceProver> provers_;
  std::map<const model::MachineSetup*, InSetup> setups_;
  std::map<Key, std::size_t> by_segment_;
  std::map<Key, std::size_t> by_image_;
  std::set<std::size_t> with_segment_;
  std::set<Key> library_instructions_;
  std::map<std::string, std::string> identities_;
  std::map<std::string, std::string> sources_;
};

}  // namespace test65::run
