#include "run/investigation.h"

#include <algorithm>

#include "base/format.h"
#include "run/evaluator.h"

namespace test65::run {
namespace {

/// More than any `max_trace_length` instructions take.
constexpr std::uint64_t trace_cycles = (max_trace_length + 2) * cpu::max_instruction_cycles;

}  // namespace

Investigation::Investigation(const Questions& questions, const Describer& describer, backend::Backend& backend)
    : describer_(describer),
      backend_(backend),
      open_questions_(questions.wrong_bytes.size() + questions.violations + questions.changed_registers +
                      (questions.lists_io ? 1 : 0)),
      ending_cycle_(questions.ran_past_fault ? 0 : questions.last_cycle - std::min(questions.last_cycle, trace_cycles)),
      follows_registers_(questions.changed_registers > 0),
      lists_io_(questions.lists_io) {
  recording_.first_seen_cycle = open_questions_ > 0 ? 0 : ending_cycle_;
  recording_.on_event = [this](const backend::Event& event) { see(event); };
  recording_.on_violation = [this](const backend::Violation&) { close_question(); };
  for (const std::uint16_t address : questions.wrong_bytes) writers_[address];
}

template <typename Writer>
void Investigation::note_write(std::uint16_t address, const Writer& writer) {
  if (const auto asked = writers_.find(address); asked != writers_.end()) asked->second = writer;
}

void Investigation::see(const backend::Event& event) {
  for (const cpu::Access& access : event.accesses) {
    if (access.is_write) note_write(access.address, event.step);
    if (lists_io_ && event.io.contains(access.address)) note_io(access, event);
  }
  if (follows_registers_) note_changes(event);
  if (event.kind != backend::Event::Kind::instruction || event.step.cycle < ending_cycle_) return;
  ++steps_in_call_;
  last_steps_.push_back(event.step);
  if (last_steps_.size() <= max_trace_length) return;
  last_steps_.pop_front();
  is_trace_cut_ = true;
}

void Investigation::call_begins() {
  steps_in_call_ = 0;
  changers_.clear();
}

void Investigation::note_changes(const backend::Event& event) {
  for (auto name = model::Register::a; name < model::Register::brk;
       name = static_cast<model::Register>(static_cast<int>(name) + 1)) {
    if (register_value(event.step.registers, name) != register_value(event.after, name))
      changers_[name] = {event.kind, event.step};
  }
}

std::vector<std::string> Investigation::last_changer(model::Register name) {
  close_question();
  const auto found = changers_.find(name);
  if (found == changers_.end()) return {};
  const backend::Event& event = found->second;
  if (event.kind == backend::Event::Kind::mock)
    return {"last changed by the mock of " +
            describer_.code(event.step.instruction.address, event.step.instruction.bank)};
  return {format("last changed by {}{}", event.kind == backend::Event::Kind::instruction ? "" : "an interrupt before ",
                 describer_.instruction(event.step))};
}

void Investigation::note_io(const cpu::Access& access, const backend::Event& event) {
  if (backend_.accesses(access.address, model::any_bank).is_named) return;
  IoUse& use = io_uses_[{access.address, access.is_write}];
  ++use.count;
  use.instructions.try_emplace(event.step.instruction.address, event.step);
}

std::string Investigation::unhandled_io() const {
  std::string text;
  for (const auto& [access, use] : io_uses_) {
    text += format("[unhandled] {}: {}\n", describer_.data(access.first),
                   counted(use.count, access.second ? "write" : "read"));
    for (const auto& [address, step] : use.instructions) text += format("    by {}\n", describer_.instruction(step));
  }
  return text;
}

void Investigation::close_question() {
  if (open_questions_ > 0 && --open_questions_ == 0) recording_.first_seen_cycle = ending_cycle_;
}

void Investigation::statement_wrote(std::uint16_t address, const Span& statement) { note_write(address, statement); }

std::string Investigation::last_writer(std::uint16_t address) {
  close_question();
  const std::string byte = describer_.data(address);
  if (const auto* step = std::get_if<backend::Step>(&writers_[address])) {
    return format("{} was last written by {}, with A=${:02X} X=${:02X} Y=${:02X}", byte, describer_.instruction(*step),
                  step->registers.a, step->registers.x, step->registers.y);
  }
  if (const auto* statement = std::get_if<Span>(&writers_[address])) {
    return format("{} was set on line {}, and the program has not written it since", byte,
                  statement->file->line_number(statement->begin));
  }
  return format("{} was never written in this test", byte);
}

std::vector<std::string> Investigation::way_to(const backend::Step& step) const {
  std::vector<std::string> notes;
  const std::vector<backend::Step>& calls = recording_.open_calls;
  // The instruction that failed is the last one seen, unless it never ran.
  const std::size_t back = !last_steps_.empty() && last_steps_.back().cycle == step.cycle ? 2 : 1;
  if (std::min(steps_in_call_, last_steps_.size()) >= back) {
    const backend::Step& before = last_steps_[last_steps_.size() - back];
    if (calls.empty() || calls.back().cycle != before.cycle) {
      notes.push_back("after " + describer_.instruction(before));
    }
  }
  for (std::string& caller : describer_.callers(calls)) notes.push_back(std::move(caller));
  return notes;
}

std::string Investigation::trace() const {
  std::string text = is_trace_cut_ ? format("(only the last {} instructions)\n", with_commas(max_trace_length)) : "";
  for (const backend::Step& step : last_steps_) text += describer_.trace_line(step);
  return text;
}

}  // namespace test65::run
