#include "run/mutation/equivalence.h"

#include "insight/code_finder.h"
#include "model/machine_setup.h"
#include "run/mutation/symbolic_core.h"

namespace test65::run {
namespace {

using cpu::Mode;
using cpu::Op;
using insight::operand_of;
using insight::target_of;

constexpr std::size_t max_steps_before = 16;
/// Over all paths.
constexpr int max_steps_after = 64;

bool stores(const cpu::Instruction& row) {
  return (cpu::writes_operand(row.op) || cpu::modifies_operand(row.op)) && row.mode != Mode::acc;
}

bool may_reach_mapper(const cpu::Instruction& row, const cpu::Encoded& instruction) {
  return row.mode == Mode::izx || row.mode == Mode::izy ||
         operand_of(row, instruction).value_or(0) + 0xFFU >= model::nes_cartridge_ram.begin;
}

/// For the path on which `condition` came out as `value`.
void assume(SymbolicCore& core, SymbolicCore::Bit condition, bool value) {
  for (SymbolicCore::Bit* flag : {&core.carry, &core.overflow}) {
    if (*flag == condition || *flag == SymbolicCore::negate(condition))
      *flag = SymbolicCore::bit(value == (*flag == condition));
  }
}

}  // namespace

struct EquivalenceProver::Pair {
  SymbolicCore original;
  SymbolicCore mutant;
  /// A path that comes back here proves nothing.
  std::uint16_t mutated_address;
};

const cpu::Instruction& EquivalenceProver::row_of(const cpu::Encoded& instruction) const {
  return cpu::opcode_table(variant_)[instruction.bytes[0]];
}

void EquivalenceProver::add(const cpu::Encoded& instruction, bool has_label) {
  const cpu::Instruction& row = row_of(instruction);
  instructions_.emplace(std::pair(instruction.bank, instruction.address), instruction);
  if (has_label) entries_.insert(instruction.address);
  if (const auto target = target_of(row, instruction)) entries_.insert(*target);
  if (const auto operand = operand_of(row, instruction); operand && stores(row)) stored_to_.insert(*operand);
}

/// Null unless it is known, stays as it is, and leads to known places with a known D.
const cpu::Encoded* EquivalenceProver::plain_instruction_at(std::size_t address, cpu::BankId bank) const {
  if (instructions_.count({bank, address}) != 1) return nullptr;
  const cpu::Encoded& instruction = instructions_.find({bank, address})->second;
  const cpu::Instruction& row = row_of(instruction);
  // Code in zero page is there to be patched.
  const bool is_patched =
      address < cpu::page_size || stored_to_.lower_bound(address) != stored_to_.lower_bound(address + row.length());
  const bool leaves = row.op == Op::jsr || (cpu::transfers_control(row.op) && !target_of(row, instruction));
  // A store to a mapper can take the next instruction's bank away.
  const bool may_switch_banks = bank != cpu::ram_bank && stores(row) && may_reach_mapper(row, instruction);
  return is_patched || leaves || may_switch_banks || row.op == Op::plp ? nullptr : &instruction;
}

/// The instructions that must have run just before it.
std::vector<const cpu::Encoded*> EquivalenceProver::only_way_to(const cpu::Encoded& instruction) const {
  std::vector<const cpu::Encoded*> way;
  for (std::size_t address = instruction.address; way.size() < max_steps_before && !entries_.contains(address);) {
    const auto after = instructions_.lower_bound({instruction.bank, address});
    if (after == instructions_.begin()) break;
    const cpu::Encoded* before = plain_instruction_at(std::prev(after)->first.second, instruction.bank);
    if (before == nullptr) break;
    const cpu::Instruction& row = row_of(*before);
    // An entry inside an instruction, as after a BIT that skips, also comes out here.
    const bool hides_entry = entries_.upper_bound(before->address) != entries_.lower_bound(address);
    if (before->address + row.length() != address || !insight::goes_on(row.op) || hides_entry) break;
    way.insert(way.begin(), before);
    address = before->address;
  }
  return way;
}

bool EquivalenceProver::converges(Pair pair, const cpu::Encoded& original, const cpu::Encoded& mutant,
                                  int& steps_left) const {
  std::vector<SymbolicCore::Byte> read_values;
  const SymbolicCore::Effects effects = pair.original.run(original, read_values);
  if (effects != pair.mutant.run(mutant, read_values)) return false;
  if (pair.original.has_registers_of(pair.mutant)) return true;
  const cpu::Instruction& row = row_of(original);
  const SymbolicCore::Bit jumps = row.op == Op::jmp ? Formulas::yes : effects.branches;
  return std::ranges::all_of(std::array{false, true}, [&](bool is_taken) {
    if (jumps == SymbolicCore::bit(!is_taken)) return true;
    const cpu::Encoded* next = plain_instruction_at(
        is_taken ? target_of(row, original).value() : original.address + row.length(), original.bank);
    return next != nullptr && next->address != pair.mutated_address && --steps_left > 0 &&
           converges(pair, *next, *next, steps_left);
  });
}

bool EquivalenceProver::proves_same(const cpu::Encoded& original, const cpu::Encoded& mutant) const {
  // Several NOPs never take the cycles of the instruction that they replace, with its accesses.
  if (cpu::transfers_control(row_of(original).op) || row_of(original).length() != row_of(mutant).length() ||
      plain_instruction_at(original.address, original.bank) == nullptr) {
    return false;
  }
  const std::vector<const cpu::Encoded*> way = only_way_to(original);
  return std::ranges::all_of(std::array{false, true}, [&](bool is_decimal) {
    Formulas formulas;
    SymbolicCore core(formulas, variant_, is_decimal);
    for (const cpu::Encoded* before : way) {
      std::vector<SymbolicCore::Byte> read_values;
      assume(core, core.run(*before, read_values).branches, false);
    }
    int steps_left = max_steps_after;
    return converges({core, core, original.address}, original, mutant, steps_left);
  });
}

}  // namespace test65::run
