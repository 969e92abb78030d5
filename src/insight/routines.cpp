#include "insight/routines.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"

namespace test65::insight {
namespace {

using program::Symbol;

bool looks_local(const Symbol& label) {
  const std::string_view name = label.own_name();
  // The second kind is a linker's, such as `__CODE_RUN__`.
  return name.empty() || !is_name_start(name.front()) || label.name.starts_with('.') ||
         (name.starts_with("__") && name.ends_with("__"));
}

const Symbol* best_label(const Part& part, std::uint16_t address) {
  const auto rank = [](const Symbol* label) {
    return std::tuple(!label->is_procedure, looks_local(*label), std::ranges::count(label->name, '.'));
  };
  const Symbol* best = nullptr;
  for (auto [entry, end] = part.labels.equal_range(address); entry != end; ++entry) {
    if (best == nullptr || rank(entry->second) < rank(best)) best = entry->second;
  }
  return best;
}

/// How the code refers to its own addresses.
struct References {
  References(const Part& part, cpu::Variant variant, const Addresses& code) {
    for (const std::uint16_t address : code) {
      if (!part.holds(address)) continue;
      const cpu::Encoded instruction = part.encoded_at(address);
      const cpu::Instruction& row = cpu::opcode_table(variant)[instruction.bytes[0]];
      if (goes_on(row.op)) fallen_into.insert(static_cast<std::uint16_t>(address + row.length()));
      if (const auto target = target_of(row, instruction)) {
        (row.op == cpu::Op::jsr ? called : used).insert(*target);
        if (row.op != cpu::Op::jsr) first_jumps.emplace(*target, address);
        if (cpu::is_branch(row.op) && *target > address) skipped_to.insert(*target);
      } else if (const auto operand = operand_of(row, instruction); operand && !cpu::reads_operand(row.op)) {
        used.insert({*operand, static_cast<std::uint16_t>(*operand - 1)});
      }
    }
  }

  /// A label here is a loop's, a skip's, or that of an instruction that gets patched.
  bool is_inside_routine(std::uint16_t address, std::uint16_t entry) const {
    if (skipped_to.contains(address) || (fallen_into.contains(address) && used.contains(address))) return true;
    const auto jump = first_jumps.find(address);
    return jump != first_jumps.end() && jump->second >= entry && jump->second < address;
  }

  bool is_jumped_to_from_before(std::uint16_t address, std::uint16_t entry) const {
    const auto jump = first_jumps.find(address);
    return jump != first_jumps.end() && jump->second < entry && !skipped_to.contains(address);
  }

  Addresses called;
  Addresses fallen_into;
  Addresses skipped_to;
  Addresses used;
  /// For each target of a branch or a JMP, the lowest address of one.
  std::map<std::uint16_t, std::uint16_t> first_jumps;
};

/// `entry` is that of the routine before it.
bool starts_routine(const Part& part, const References& references, std::uint16_t address, std::uint16_t entry) {
  if (references.called.contains(address)) return true;
  const Symbol* label = best_label(part, address);
  if (label == nullptr) return references.is_jumped_to_from_before(address, entry);
  return !looks_local(*label) && !references.is_inside_routine(address, entry);
}

}  // namespace

std::string name_at(const Part& part, std::uint16_t address) {
  const Symbol* label = best_label(part, address);
  if (label == nullptr) return hex_address(address);
  return label->c_name.empty() ? label->name : label->c_name;
}

Routines find_routines(const Part& part, cpu::Variant variant, const Addresses& code) {
  struct Open {
    std::uint32_t end;
    std::string name;
    std::optional<std::uint16_t> entry{};
  };
  const References references(part, variant, code);
  Routines routines;
  std::vector<Open> procedures;
  std::optional<std::uint16_t> loose_entry;
  auto next_label = part.labels.begin();
  for (const std::uint16_t address : code) {
    for (; next_label != part.labels.end() && next_label->first <= address; ++next_label) {
      const auto& [start, label] = *next_label;
      if (label->is_procedure && label == best_label(part, start))
        procedures.push_back({start + label->size, name_at(part, start)});
    }
    while (!procedures.empty() && procedures.back().end <= address) procedures.pop_back();
    if (!procedures.empty()) {
      Open& innermost = procedures.back();
      if (!innermost.entry) routines.names[innermost.entry.emplace(address)] = innermost.name;
      routines.entries[address] = *innermost.entry;
      loose_entry.reset();
      continue;
    }
    if (!loose_entry || starts_routine(part, references, address, *loose_entry))
      routines.names[loose_entry.emplace(address)] = name_at(part, address);
    routines.entries[address] = *loose_entry;
  }
  return routines;
}

}  // namespace test65::insight
