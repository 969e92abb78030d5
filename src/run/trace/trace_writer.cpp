#include "run/trace/trace_writer.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/format.h"
#include "base/text.h"
#include "run/trace/trace_format.h"

namespace test65::run {
namespace {

using Kind = backend::Event::Kind;

constexpr std::size_t flush_size = std::size_t{1} << 16;
constexpr std::size_t cycle_width = 10;

/// Users' text must not start a field or line of its own.
std::string one_field(std::string_view text) {
  std::string field = printable(text);
  std::ranges::replace_if(field, is_blank, ' ');
  return field;
}

}  // namespace

TraceWriter::TraceWriter(const Path& path) : file_(path), text_(trace::first_line) { end_line(); }

void TraceWriter::end_line() {
  text_ += '\n';
  if (text_.size() < flush_size) return;
  file_.write(text_);
  text_.clear();
}

void TraceWriter::finish() {
  file_.write(text_);
  file_.finish();
}

void TraceWriter::begin_test(std::string_view name, const Describer& describer) {
  describer_ = &describer;
  rendered_.clear();
  ports_.reset();
  text_ += format("{} test {}", trace::heading_mark, one_field(name));
  end_line();
}

void TraceWriter::begin_call(std::uint16_t target, model::Bank bank) {
  routines_.clear();
  enters_routine_ = true;
  add_event(trace::call, describer_->code(target, bank));
}

void TraceWriter::add_event(std::string_view word, std::string_view text) {
  text_ += format("{} {} {}", trace::event_mark, word, one_field(text));
  end_line();
}

void TraceWriter::add(const backend::Event& event) {
  if (event.kind == Kind::instruction) {
    add_instruction(event);
    return;
  }
  const std::string_view word = event.kind == Kind::mock  ? trace::mock
                                : event.kind == Kind::nmi ? trace::nmi
                                                          : trace::irq;
  text_ += format("{} {} at {}, cycle {}\t", trace::event_mark, word,
                  one_field(describer_->code(event.step.instruction.address, event.step.instruction.bank)),
                  event.step.cycle);
  add_accesses(event);
  end_line();
  enters_routine_ = event.kind != Kind::mock;
}

const TraceWriter::Rendered& TraceWriter::rendered(const cpu::Encoded& instruction) {
  Rendered& known = rendered_[instruction.address];
  if (std::exchange(known.bank, instruction.bank) != instruction.bank || !known.bytes) {
    known.name = one_field(describer_->code_name(instruction.address, instruction.bank));
    known.place =
        format("\t{}\t{}\t", known.name, one_field(describer_->source_place(instruction.address, instruction.bank)));
    if (known.name.empty()) known.name = hex_address(instruction.address);
  }
  if (std::exchange(known.bytes, instruction.bytes) != instruction.bytes)
    known.instruction = describer_->trace_start(instruction);
  return known;
}

void TraceWriter::follow_routines(const backend::Step& step, const std::string& name) {
  const std::uint8_t stack = step.registers.s;
  const bool enters = std::exchange(enters_routine_, false);
  // The outermost stays, since a program may set S anew.
  while (routines_.size() > 1 && routines_.back().stack < stack + (enters ? 1 : 0)) routines_.pop_back();
  if (enters || routines_.empty()) routines_.push_back({stack, name});
}

void TraceWriter::add_instruction(const backend::Event& event) {
  const Rendered& parts = rendered(event.step.instruction);
  follow_routines(event.step, parts.name);
  const cpu::Op op = describer_->row_of(event.step.instruction).op;
  enters_routine_ = op == cpu::Op::jsr || op == cpu::Op::brk;

  std::array<char, 20> digits{};
  const auto length = static_cast<std::size_t>(
      std::to_chars(digits.data(), digits.data() + digits.size(), event.step.cycle).ptr - digits.data());
  text_.append(cycle_width - std::min(length, cycle_width), ' ')
      .append(digits.data(), length)
      .append(1, ' ')
      .append(parts.instruction);
  cpu::append_description(event.step.registers, text_);
  text_.append(1, '\t').append(routines_.back().name).append(parts.place);
  add_accesses(event);
  end_line();
}

/// Writes, and the data that was read. Pointers and pulls would only crowd the line.
void TraceWriter::add_accesses(const backend::Event& event) {
  bool is_first = true;
  for (const cpu::Access& access : event.accesses) {
    if (!access.is_write && access.purpose != cpu::Purpose::data) continue;
    if (!std::exchange(is_first, false)) text_ += ", ";
    text_ += access.is_write ? trace::write : trace::read;
    append_hex(text_, static_cast<std::uint8_t>(access.address >> 8));
    append_hex(text_, static_cast<std::uint8_t>(access.address));
    text_ += "=$";
    append_hex(text_, access.value);
    if (ports_[access.address] || event.io.contains(access.address)) text_ += trace::io;
  }
}

}  // namespace test65::run
