#pragma once

// What came of `test65 mutate`. It points into nothing.

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace test65::model {

enum class MutantStatus : std::uint8_t {
  /// These two are caught.
  killed,
  timed_out,
  survived,
  not_reached,
  /// It provably changes nothing, and is left out of the score.
  equivalent,
};

struct Mutant {
  bool is_caught() const { return status <= MutantStatus::timed_out; }

  /// Empty if the program has no source lines here.
  std::string file{};
  std::uint32_t line = 0;
  /// The label that it is `offset` bytes after. Empty if there is none.
  std::string symbol{};
  std::uint32_t offset = 0;
  /// Where it runs. The bank is a page of a cartridge's ROM, counted from 1, or else 0.
  std::uint16_t address = 0;
  std::uint16_t bank = 0;
  /// Such as "ADC #$00" and "ADC #$01".
  std::string before{};
  std::string after{};
  /// Such as "operand off by one".
  std::string operator_name{};
  MutantStatus status = MutantStatus::not_reached;
  /// If it is caught, an index into `MutationResults::tests`.
  std::size_t killing_test = 0;
};

struct MutationResults {
  struct Test {
    std::string file;
    /// With its suite's.
    std::string name;
  };

  std::size_t count(MutantStatus status) const {
    return static_cast<std::size_t>(std::ranges::count(mutants, status, &Mutant::status));
  }
  std::size_t caught() const { return count(MutantStatus::killed) + count(MutantStatus::timed_out); }
  std::size_t scored() const { return mutants.size() - count(MutantStatus::equivalent); }
  /// In percent.
  double score() const {
    return scored() == 0 ? 0 : 100 * static_cast<double>(caught()) / static_cast<double>(scored());
  }

  /// In the order of the program, so those of one instruction are together.
  std::vector<Mutant> mutants{};
  std::vector<Test> tests{};
  /// The text of each `Mutant::file` that could be read.
  std::map<std::string, std::string> sources{};
  /// How many were not mutated, since they have no source on disk and the rest of their program has.
  std::size_t library_instructions = 0;
  /// How many mutants a signal kept from being tried. They are not listed.
  std::size_t untried = 0;
};

}  // namespace test65::model
