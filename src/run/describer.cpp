#include "run/describer.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"

namespace test65::run {
namespace {

/// How far past a label of unknown size an address is still named after it.
constexpr unsigned data_reach = 1;
constexpr unsigned code_reach = 255;

constexpr std::size_t max_calls_shown = 12;
constexpr std::size_t dump_width = 8;
constexpr std::size_t max_quoted_length = 80;

std::string with_name(const std::string& name, std::uint16_t address) {
  return name.empty() ? hex_address(address) : format("{} ({})", name, hex_address(address));
}

/// With single spaces and, unless a quote might hide its start, no comment.
std::string tidy(std::string_view line) {
  if (const std::size_t end = line.find_first_of(";'\""); end != std::string_view::npos && line[end] == ';') {
    line = line.substr(0, end);
  }
  std::string text(line);
  std::ranges::replace(text, '\t', ' ');
  return join(split_list(text, ' '), " ");
}

}  // namespace

program::Place Describer::place_of(std::uint16_t address, model::Bank bank) const {
  const std::optional<program::Origin> origin = machine_.origin_of(address, bank);
  return origin ? program::Place{origin->address, origin->segment} : program::Place{address};
}

std::string Describer::data(std::uint16_t address) const {
  // Which bank was there at the time is not known.
  if (machine_.cartridge && machine_.cartridge->mapper.switches(address)) return hex_address(address);
  return with_name(symbols_.name_near(place_of(address, model::any_bank), data_reach), address);
}

std::string Describer::code_name(std::uint16_t address, model::Bank bank) const {
  const program::Place place = place_of(address, bank);
  if (machine_.cartridge && machine_.cartridge->mapper.switches(address) && !place.segment) return "";
  // Outside the program, the nearest symbol is more likely a constant than a label.
  const bool is_in_program = machine_.is_in_cartridge(address) || machine_.load_at(address) != nullptr;
  return symbols_.name_near(place, is_in_program ? code_reach : 0);
}

std::string Describer::code(std::uint16_t address, model::Bank bank) const {
  return with_name(code_name(address, bank), address);
}

std::string Describer::source_place(std::uint16_t address, model::Bank bank) const {
  return symbols_.line_at(place_of(address, bank)).value_or(program::SourceLine()).place;
}

std::string Describer::mnemonic(const backend::Step& step) const {
  return cpu::disassemble(variant_, step.instruction).substr(0, 3);
}

std::string Describer::instruction(const backend::Step& step) const {
  const std::string disassembly = cpu::disassemble(variant_, step.instruction);
  const std::string place = code(step.instruction.address, step.instruction.bank);
  const std::optional<program::SourceLine> line =
      symbols_.line_at(place_of(step.instruction.address, step.instruction.bank));
  if (!line) return format("`{}` at {}", disassembly, place);
  const std::string text = tidy(line->text);
  if (text.empty() || text.size() > max_quoted_length) return format("`{}` at {}, {}", disassembly, line->place, place);
  // The line may be C, a macro call, data, or code that has since been overwritten.
  if (to_lower(text).find(to_lower(mnemonic(step))) == std::string::npos) {
    return format("`{}` from `{}` at {}, {}", disassembly, text, line->place, place);
  }
  return format("`{}` at {}, {}", text, line->place, place);
}

std::string Describer::instruction_and_registers(const backend::Step& step) const {
  if (step.interrupted_by)
    return format("on entering the {} handler, with {}", name_of(*step.interrupted_by), cpu::describe(step.registers));
  return format("{}, with {}", instruction(step), cpu::describe(step.registers));
}

std::vector<std::string> Describer::callers(std::span<const backend::Step> open_calls) const {
  std::vector<std::string> notes;
  for (auto call = open_calls.rbegin(); call != open_calls.rend() && notes.size() < max_calls_shown; ++call) {
    notes.push_back((call->interrupted_by ? "in an interrupt that came before " : "called by ") + instruction(*call));
  }
  if (open_calls.size() > notes.size())
    notes.push_back("and " + counted(open_calls.size() - notes.size(), "outer call"));
  return notes;
}

std::string Describer::trace_start(const cpu::Encoded& instruction) const {
  return format("{}: {:<14} ", hex_address(instruction.address), cpu::disassemble(variant_, instruction));
}

std::string Describer::trace_line(const backend::Step& step) const {
  return trace_start(step.instruction) + cpu::describe(step.registers) + "\n";
}

std::string Describer::dump(std::uint16_t address, std::span<const std::uint8_t> bytes) const {
  const std::string name = symbols_.name_at(address);
  std::string text = format("[memdump] {}{}, {} bytes:\n", hex_address(address),
                            name.empty() ? "" : format(" ({})", name), bytes.size());
  for (std::size_t offset = 0; offset < bytes.size(); offset += dump_width) {
    std::string numbers;
    std::string characters;
    for (const std::uint8_t byte : bytes.subspan(offset, std::min(dump_width, bytes.size() - offset))) {
      numbers += format("{:02X} ", byte);
      characters += byte >= ' ' && byte <= '~' ? static_cast<char>(byte) : '.';
    }
    text += format("{:04X}: {:<{}}|  {}|\n", address + offset, numbers, 3 * dump_width, characters);
  }
  return text;
}

}  // namespace test65::run
