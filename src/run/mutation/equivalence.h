#pragma once

// Proves that a mutant changes nothing. It and the original are run side by side on unknown inputs, along every path,
// and must make the same accesses in the same cycles until their registers and flags are the same again. That has to
// happen before a call or return, since tests and callers may look at anything there.

#include <map>
#include <set>
#include <vector>

#include "cpu/disassembler.h"

namespace test65::run {

class EquivalenceProver {
 public:
  explicit EquivalenceProver(cpu::Variant variant) : variant_(variant) {}

  /// Every instruction of the program, before any proof. A test or a table may lead straight to one that has a label.
  void add(const cpu::Encoded& instruction, bool has_label);

  bool proves_same(const cpu::Encoded& original, const cpu::Encoded& mutant) const;

 private:
  struct Pair;

  const cpu::Instruction& row_of(const cpu::Encoded& instruction) const;
  const cpu::Encoded* plain_instruction_at(std::size_t address, cpu::BankId bank) const;
  std::vector<const cpu::Encoded*> only_way_to(const cpu::Encoded& instruction) const;
  bool converges(Pair pair, const cpu::Encoded& original, const cpu::Encoded& mutant, int& steps_left) const;

  cpu::Variant variant_;
  /// Overlays put several at one place.
  std::multimap<std::pair<cpu::BankId, std::size_t>, cpu::Encoded> instructions_;
  /// Addresses, in any bank.
  std::set<std::size_t> entries_;
  std::set<std::size_t> stored_to_;
};

}  // namespace test65::run
