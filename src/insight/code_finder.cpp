#include "insight/code_finder.h"

#include <algorithm>

#include "base/text.h"
#include "cpu/instructions.h"

namespace test65::insight {
namespace {

using program::LineRange;

constexpr auto data_directives = std::to_array<std::string_view>(
    {"addr", "align",  "asc", "ascii", "asciiz", "bin",  "binary", "by",    "byt",  "byte",    "da",     "db",
     "dbyt", "dc",     "dfb", "ds",    "dsb",    "dta",  "dw",     "dword", "equb", "equs",    "equw",   "fill",
     "hex",  "incbin", "pet", "res",   "scr",    "text", "tx",     "wo",    "word", "lobytes", "hibytes"});

/// In lower case, up to the comment. Only the first two can say what the line is: a label, and then what it does.
std::array<std::string, 2> first_words(std::string_view line) {
  line = line.substr(0, std::min(line.find(';'), line.find("//")));
  std::array<std::string, 2> words;
  for (std::string& word : words) {
    while (!line.empty() && !is_name_start(line.front())) line.remove_prefix(1);
    for (; !line.empty() && is_name_part(line.front()); line.remove_prefix(1)) word += to_lower(line.front());
  }
  return words;
}

class CodeFinder {
 public:
  CodeFinder(const Part& part, cpu::Variant variant) : part_(part), variant_(variant), uses_(part.bytes.size()) {}

  Addresses run(const Addresses& ran) {
    for (const std::uint16_t address : ran) accept(address);
    read_lines();
    follow_leads();
    for (const bool wants_procedures : {true, false}) {
      for (const auto& [address, label] : part_.labels) {
        if (label->is_procedure != wants_procedures) continue;
        try_path(address, label->is_procedure ? 1 : least_labelled_instructions);
        follow_leads();
      }
    }
    return std::move(code_);
  }

 private:
  enum class Use : std::uint8_t { unknown, opcode, operand, data };

  /// One byte of a table can easily look like an RTS.
  static constexpr std::size_t least_labelled_instructions = 2;

  Use& use_of(std::uint32_t address) { return uses_[address - part_.address]; }

  const cpu::Instruction& row_at(std::uint32_t address) const {
    return cpu::opcode_table(variant_)[part_.bytes[address - part_.address]];
  }

  bool is_likely(std::uint32_t address) const {
    const cpu::Instruction& row = row_at(address);
    return row.documented && row.op != cpu::Op::brk && part_.holds(address + row.length() - 1);
  }

  void accept(std::uint32_t at) {
    const auto address = static_cast<std::uint16_t>(at);
    if (!code_.insert(address).second) return;
    const cpu::Instruction& row = row_at(address);
    use_of(address) = Use::opcode;
    for (std::uint32_t next = at + 1; next < at + row.length() && part_.holds(next); ++next) {
      if (use_of(next) == Use::unknown) use_of(next) = Use::operand;
    }
    const cpu::Encoded instruction = part_.encoded_at(address);
    if (const auto target = target_of(row, instruction)) leads_.push_back(*target);
    if (goes_on(row.op)) leads_.push_back(at + row.length());
    if (const auto operand = operand_of(row, instruction); operand && cpu::reads_operand(row.op)) {
      tables_.insert(*operand);
      // As in `lda table-1,x`.
      if (row.mode != cpu::Mode::abs) tables_.insert(static_cast<std::uint16_t>(*operand + 1));
    }
  }

  void mark_data(const LineRange& range) {
    for (std::uint32_t at = range.address; at - range.address < range.size && part_.holds(at); ++at) {
      if (use_of(at) == Use::unknown) use_of(at) = Use::data;
    }
  }

  /// The shortest come first, so that a macro's body is judged before the line that invokes it.
  void read_lines() {
    std::vector<PartLine> lines = part_.lines;
    std::ranges::stable_sort(lines, {}, [](const PartLine& line) {
      return std::tuple(!line.range->is_data, line.range->size, line.range->kind);
    });
    for (const PartLine& line : lines) {
      if (part_.holds(line.range->address)) read_line(*line.file, *line.range);
    }
  }

  void read_line(const program::SymbolFile& file, const LineRange& range) {
    if (range.is_data) return mark_data(range);
    if (use_of(range.address) != Use::unknown) return;
    // ld65 has a line for each instruction, even in C.
    const bool is_segment = part_.file != nullptr;
    if (range.kind == LineRange::Kind::c && !is_segment) return read_compiled_line(range);
    const auto words = first_words(file.source_text(range.source).line(range.line));
    const std::string text = cpu::disassemble(variant_, part_.encoded_at(static_cast<std::uint16_t>(range.address)));
    if (std::ranges::count(words, to_lower(text.substr(0, text.find(' ')))) > 0) return accept(range.address);
    const bool has_directive = std::ranges::find_first_of(words, data_directives) != words.end();
    if (has_directive && range.kind != LineRange::Kind::c) return mark_data(range);
    if (!is_segment) return;
    if (range.size != row_at(range.address).length()) return mark_data(range);
    if (is_likely(range.address)) accept(range.address);
  }

  void read_compiled_line(const LineRange& range) {
    for (std::uint32_t at = range.address; at - range.address < range.size && part_.holds(at);
         at += row_at(at).length()) {
      if (!is_likely(at) || use_of(at) == Use::operand) return;
      accept(at);
    }
  }

  void follow_leads() {
    while (!leads_.empty()) {
      const std::uint32_t lead = leads_.back();
      leads_.pop_back();
      try_path(lead, 1);
    }
  }

  bool can_be_code(std::uint32_t address) {
    if (!is_likely(address) || tables_.contains(static_cast<std::uint16_t>(address))) return false;
    const cpu::Instruction& row = row_at(address);
    for (unsigned offset = 0; offset < row.length(); ++offset) {
      if (use_of(address + offset) != Use::unknown) return false;
    }
    const auto target = target_of(row, part_.encoded_at(static_cast<std::uint16_t>(address)));
    if (!target) return true;
    return part_.holds(*target) ? use_of(*target) <= Use::opcode && is_likely(*target) : !cpu::is_branch(row.op);
  }

  /// Takes the instructions from there to a jump, a return or known code, if nothing on the way looks like data.
  void try_path(std::uint32_t start, std::size_t least) {
    std::vector<std::uint32_t> path;
    for (std::uint32_t at = start; !part_.holds(at) || use_of(at) != Use::opcode; at += row_at(at).length()) {
      if (!part_.holds(at) || !can_be_code(at)) return;
      path.push_back(at);
      if (!goes_on(row_at(at).op)) break;
    }
    if (path.size() < least) return;
    for (const std::uint32_t address : path) accept(address);
  }

  const Part& part_;
  cpu::Variant variant_;
  std::vector<Use> uses_;
  Addresses code_;
  /// What the code reads.
  Addresses tables_;
  std::vector<std::uint32_t> leads_;
};

std::uint16_t word_of(const cpu::Encoded& instruction) { return program::little_endian_word(instruction.bytes, 1); }

}  // namespace

std::optional<std::uint16_t> target_of(const cpu::Instruction& row, const cpu::Encoded& instruction) {
  if (cpu::is_branch(row.op)) {
    return static_cast<std::uint16_t>(
        cpu::branch_target(instruction.address + row.length(), instruction.bytes[row.length() - 1]));
  }
  if (cpu::transfers_control(row.op) && row.mode == cpu::Mode::abs) return word_of(instruction);
  return std::nullopt;
}

std::optional<std::uint16_t> operand_of(const cpu::Instruction& row, const cpu::Encoded& instruction) {
  if (cpu::transfers_control(row.op) || row.length() < cpu::max_instruction_length) return std::nullopt;
  return word_of(instruction);
}

bool goes_on(cpu::Op op) {
  if (cpu::is_branch(op)) return op != cpu::Op::bra;
  return !cpu::transfers_control(op) || op == cpu::Op::jsr || op == cpu::Op::wai;
}

Addresses find_code(const Part& part, cpu::Variant variant, const Addresses& ran) {
  return part.bytes.empty() ? ran : CodeFinder(part, variant).run(ran);
}

}  // namespace test65::insight
