#pragma once

#include "run/trace/trace_writer.h"

namespace test65::run {

/// Where every instruction goes as it runs. Either may be absent.
struct Tracing {
  /// Takes lines in sim6502's layout.
  std::function<void(std::string_view)> print{};
  TraceWriter* file = nullptr;

  bool is_on() const { return print || file != nullptr; }
};

/// Passes what happens in one test or program on to a Tracing.
class Tracer {
 public:
  Tracer(const Tracing& tracing, std::string_view name, const Describer& describer);
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  ~Tracer() = default;

  backend::Recording& recording() { return recording_; }

  void call_begins(std::uint16_t target, model::Bank bank = model::any_bank) const;
  void add_port(std::uint16_t address) const;
  void host_call(std::uint16_t address) const;
  void fault(const Span& span, std::string_view label) const;
  void failed(const Span& span, std::string_view label) const;

  /// Puts lines among the printed instructions. False if none are being printed.
  bool print(std::string_view lines) const;

 private:
  void add_event(std::string_view word, const Span& span, std::string_view text) const;

  const Tracing& tracing_;
  backend::Recording recording_;
};

}  // namespace test65::run
