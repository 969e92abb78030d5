#include "run/trace/tracer.h"

#include "base/format.h"
#include "run/call_problems.h"
#include "run/trace/trace_format.h"

namespace test65::run {

Tracer::Tracer(const Tracing& tracing, std::string_view name, const Describer& describer) : tracing_(tracing) {
  if (tracing.file != nullptr) tracing.file->begin_test(name, describer);
  recording_.on_event = [&tracing, &describer](const backend::Event& event) {
    if (tracing.print && event.kind == backend::Event::Kind::instruction)
      tracing.print(describer.trace_line(event.step));
    if (tracing.file != nullptr) tracing.file->add(event);
  };
  recording_.on_violation = [this, &describer](const backend::Violation& violation) {
    fault({}, problem_with(violation, describer));
  };
}

void Tracer::call_begins(std::uint16_t target, model::Bank bank) const {
  if (tracing_.file != nullptr) tracing_.file->begin_call(target, bank);
}

void Tracer::add_port(std::uint16_t address) const {
  if (tracing_.file != nullptr) tracing_.file->add_port(address);
}

void Tracer::add_event(std::string_view word, const Span& span, std::string_view text) const {
  if (tracing_.file != nullptr)
    tracing_.file->add_event(word, span.file != nullptr ? format("at {}: {}", span.place(), text) : text);
}

void Tracer::host_call(std::uint16_t address) const { add_event(trace::host, {}, "call " + hex_address(address)); }
void Tracer::fault(const Span& span, std::string_view label) const { add_event(trace::fault, span, label); }
void Tracer::failed(const Span& span, std::string_view label) const { add_event(trace::failed, span, label); }

bool Tracer::print(std::string_view lines) const {
  if (tracing_.print) tracing_.print(lines);
  return static_cast<bool>(tracing_.print);
}

}  // namespace test65::run
