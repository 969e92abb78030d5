#include "report/measured_json.h"

namespace test65::report {
namespace {

using model::MeasuredCode;

/// In the order of Detail.
constexpr std::array<std::string_view, 2> detail_names = {"counts", "cycles"};

constexpr std::array<std::pair<const char*, std::uint64_t InstructionTally::*>, 4> tally_keys = {
    {{"runs", &InstructionTally::runs},
     {"jumps", &InstructionTally::jumps},
     {"cycles", &InstructionTally::cycles},
     {"crossing_cycles", &InstructionTally::crossing_cycles}}};

ParsedJson instruction_json(std::uint16_t address, const MeasuredCode::Instruction& instruction) {
  ParsedJson object = {{"address", address}, {"routine", instruction.routine}, {"text", instruction.disassembly}};
  if (instruction.is_branch) object["branch"] = true;
  if (instruction.target) object["target"] = *instruction.target;
  if (instruction.goes_on) object["goes_on"] = true;
  for (const model::CodeLine& line : instruction.lines) {
    ParsedJson& added = object["lines"].emplace_back();
    added = {{"file", escape_bytes(line.path)}, {"line", line.number}};
    if (line.copy) added["copy"] = *line.copy;
  }
  for (const auto& [key, member] : tally_keys) {
    if (instruction.tally.*member != 0) object[key] = instruction.tally.*member;
  }
  return object;
}

ParsedJson name_json(const MeasuredCode::PartName& name) {
  return {{"program", escape_bytes(name.program)}, {"part", escape_bytes(name.part)}};
}

ParsedJson place_json(const MeasuredCode::Place& place) {
  ParsedJson object = name_json(place.first);
  object["address"] = place.second;
  return object;
}

std::uint16_t read_address(const Field& field) { return static_cast<std::uint16_t>(field.number(0, UINT16_MAX)); }

MeasuredCode::PartName read_name(const Field& field) { return {field["program"].text(), field["part"].text()}; }

MeasuredCode::Instruction read_instruction(const Field& field) {
  MeasuredCode::Instruction instruction{read_address(field["routine"]), field["text"].text(), field["branch"].flag()};
  if (field["target"].is_present()) instruction.target = read_address(field["target"]);
  instruction.goes_on = field["goes_on"].flag();
  field["lines"].for_each([&](const Field& line) {
    instruction.lines.push_back({line["file"].text(), static_cast<std::uint32_t>(line["line"].number(1, UINT32_MAX))});
    if (line["copy"].is_present()) instruction.lines.back().copy = read_address(line["copy"]);
  });
  for (const auto& [key, member] : tally_keys) {
    if (field[key].is_present()) instruction.tally.*member = field[key].number();
  }
  return instruction;
}

void read_part(const Field& field, MeasuredCode::Part& part) {
  field["routines"].for_each(
      [&](const Field& routine) { part.routines[read_address(routine["address"])] = routine["name"].text(); });
  field["instructions"].for_each([&](const Field& item) {
    const auto& instruction = part.instructions[read_address(item["address"])] = read_instruction(item);
    item["routine"].require(part.routines.contains(instruction.routine), "the address of a routine");
  });
}

void read_call(const Field& field, MeasuredCode& code) {
  const MeasuredCode::Place from{read_name(field["from"]), read_address(field["from"]["address"])};
  const MeasuredCode::Place to{read_name(field["to"]), read_address(field["to"]["address"])};
  field["from"].require(code.parts[from.first].instructions.contains(from.second), "the place of an instruction");
  field["to"].require(code.parts[to.first].routines.contains(to.second), "the place of a routine");
  code.calls[{from, to}] = {field["calls"].number(), field["cycles"].number()};
}

}  // namespace

std::string measured_json(const MeasuredCode& code) {
  ParsedJson object = {{"detail", detail_names[static_cast<std::size_t>(code.detail)]}};
  for (const auto& [path, text] : code.sources)
    object["sources"].push_back({{"file", escape_bytes(path)}, {"text", escape_bytes(text)}});
  for (const auto& [name, part] : code.parts) {
    ParsedJson& added = object["parts"].emplace_back(name_json(name));
    for (const auto& [address, routine] : part.routines)
      added["routines"].push_back({{"address", address}, {"name", escape_bytes(routine)}});
    for (const auto& [address, instruction] : part.instructions)
      added["instructions"].push_back(instruction_json(address, instruction));
  }
  for (const auto& [places, tally] : code.calls) {
    object["calls"].push_back({{"from", place_json(places.first)},
                               {"to", place_json(places.second)},
                               {"calls", tally.calls},
                               {"cycles", tally.cycles}});
  }
  return object.dump();
}

MeasuredCode read_measured(const Field& field) {
  MeasuredCode code{static_cast<Detail>(field["detail"].choice(detail_names))};
  field["sources"].for_each([&](const Field& source) { code.sources[source["file"].text()] = source["text"].text(); });
  field["parts"].for_each([&](const Field& part) { read_part(part, code.parts[read_name(part)]); });
  field["calls"].for_each([&](const Field& call) { read_call(call, code); });
  return code;
}

}  // namespace test65::report
