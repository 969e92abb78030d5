#include "run/test_run.h"

#include "base/format.h"
#include "run/assertion.h"

namespace test65::run {
namespace {

using backend::CallResult;
using model::Register;

class TestRun {
 public:
  TestRun(const model::Test& test, backend::Backend& backend)
      : test_(test), backend_(backend), evaluator_(backend), describer_(test, backend.variant()) {}

  void trace_to(const LineSink& sink) {
    trace_sink_ = &sink;
    tracer_.emplace(Questions(), describer_,
                    [this](const backend::Step& step) { (*trace_sink_)(describer_.trace_line(step)); });
    backend_.record(tracer_->recording());
  }

  void answer(const Questions& questions) {
    backend_.record(investigation_.emplace(questions, describer_).recording());
  }

  Attempt run() {
    model::TestResult& result = attempt_.result;
    try {
      if (test_.setup) run_block(*test_.setup);
      run_block(test_.body);
      if (!has_called_) {
        throw Fault{
            test_.span, "runs no code, so it proves nothing", {"call the routine under test with `jsr([name])`"}};
      }
    } catch (Fault& fault) {
      result.failures.push_back({.span = fault.span, .label = std::move(fault.label), .notes = std::move(fault.notes)});
    }
    result.verdict = result.failures.empty() ? model::Verdict::passed : model::Verdict::failed;
    result.cycles = attempt_.questions.last_cycle = backend_.cycles();
    attempt_.questions.wants_trace = test_.trace && !result.failures.empty() && !tracer_;
    if (investigation_ && test_.trace) result.trace = investigation_->trace();
    return std::move(attempt_);
  }

 private:
  void run_block(const model::Block& block) {
    for (const model::Statement& statement : block) {
      span_ = statement.span;
      std::visit([this](const auto& action) { carry_out(action); }, statement.action);
    }
  }

  void write(std::size_t address, std::uint8_t value) {
    backend_.write(static_cast<std::uint16_t>(address), value);
    if (investigation_) investigation_->statement_wrote(static_cast<std::uint16_t>(address), span_);
  }

  void carry_out(const model::SetRegister& set) {
    cpu::Registers registers = backend_.registers();
    if (model::is_flag(set.name)) {
      registers.p &= static_cast<std::uint8_t>(~flag_mask(set.name));
      if (evaluator_.value(*set.value) != 0) registers.p |= flag_mask(set.name);
    } else {
      (set.name == Register::a   ? registers.a
       : set.name == Register::x ? registers.x
                                 : registers.y) = evaluator_.byte(*set.value);
    }
    backend_.set_registers(registers);
  }

  void carry_out(const model::Store& store) {
    using Width = model::Store::Width;
    const std::uint16_t address = evaluator_.address(*store.address);
    const std::int64_t value = evaluator_.value(*store.value);
    if (store.width == Width::word || (store.width != Width::byte && value > 0xFF)) {
      const std::uint16_t word = Evaluator::as_word(value, store.value->span);
      Evaluator::check_range(address, 2, store.address->span);
      write(address, static_cast<std::uint8_t>(word));
      write(address + 1U, static_cast<std::uint8_t>(word >> 8));
      return;
    }
    if (store.width == Width::by_value_or_word && address != 0xFFFF && backend_.read(address + 1U) != 0) {
      throw Fault{span_,
                  format("looks like a word but stores one byte, and the next holds {}",
                         hex_and_decimal(backend_.read(address + 1U))),
                  {format("write `{0}.w = {1}` for two bytes, or `{0}.b = {1}` for one", store.address->span.text(),
                          store.value->span.text())}};
    }
    write(address, Evaluator::as_byte(value, store.value->span));
  }

  void carry_out(const model::Fill& fill) {
    const std::uint16_t address = evaluator_.address(*fill.address);
    const std::uint64_t size = evaluator_.size(*fill.size);
    const std::uint8_t value = evaluator_.byte(*fill.value);
    Evaluator::check_range(address, size, span_);
    for (std::size_t offset = 0; offset < size; ++offset) write(address + offset, value);
  }

  void carry_out(const model::Dump& dump) {
    const std::uint16_t address = evaluator_.address(*dump.address);
    Bytes bytes(std::min<std::uint64_t>(evaluator_.size(*dump.size), cpu::address_count - address));
    for (std::size_t offset = 0; offset < bytes.size(); ++offset) {
      bytes[offset] = backend_.read(static_cast<std::uint16_t>(address + offset));
    }
    if (trace_sink_ != nullptr) {
      (*trace_sink_)(describer_.dump(address, bytes));
    } else {
      attempt_.result.output += describer_.dump(address, bytes);
    }
  }

  void carry_out(const model::Assert& assertion) {
    std::optional<FailedAssertion> failed = check_assertion(assertion, evaluator_, describer_);
    if (!failed) return;
    for (const std::uint16_t address : failed->wrong_bytes) {
      attempt_.questions.wrong_bytes.push_back(address);
      if (investigation_) failed->failure.notes.push_back(investigation_->last_writer(address));
    }
    attempt_.result.failures.push_back(std::move(failed->failure));
  }

  void carry_out(const model::Call& call) {
    backend::CallRequest request{
        .target = evaluator_.address(*call.target),
        .ends_at_closing_rts = call.ends_at_closing_rts,
        .cycle_limit = std::min(test_.cycle_limit.value_or(cpu::no_cycle_limit), cpu::no_cycle_limit)};
    if (call.stop_address != nullptr) request.stop_address = evaluator_.address(*call.stop_address);
    has_called_ = true;
    if (investigation_) investigation_->call_begins();
    const CallResult result = backend_.call(request);
    std::string problem = problem_with(call, request, result);
    if (problem.empty()) return;
    attempt_.questions.has_fault_in_call = true;
    Fault fault{span_,
                std::move(problem),
                {format("{}, with {}", describer_.instruction(result.step), cpu::describe(result.step.registers))}};
    if (investigation_) {
      for (std::string& note : investigation_->way_to(result.step)) fault.notes.push_back(std::move(note));
    }
    throw std::move(fault);
  }

  /// Empty if the call ended as it should.
  std::string problem_with(const model::Call& call, const backend::CallRequest& request,
                           const CallResult& result) const {
    const auto here = [&] { return hex_address(result.step.instruction.address); };
    switch (result.end) {
      case CallResult::End::returned:
      case CallResult::End::reached_stop: break;
      case CallResult::End::brk: return call.brk_is_fault ? format("hit BRK at {}", here()) : "";
      case CallResult::End::timeout:
        return format("passed the timeout of {}, at {}", counted(request.cycle_limit, "cycle"), here());
      case CallResult::End::halted: return format("halted at {}, on {}", here(), describer_.mnemonic(result.step));
      case CallResult::End::jumped_to_itself: return format("loops for ever: {} jumps to itself", here());
      case CallResult::End::no_caller:
        return request.stop_address
                   ? format("returned at {} without reaching {}", here(), describer_.code(*request.stop_address))
                   : format("returned at {}, but `stop_on_rts` is false and there is no caller", here());
      case CallResult::End::cancelled: return "was cancelled";
    }
    return "";
  }

  const model::Test& test_;
  backend::Backend& backend_;
  Evaluator evaluator_;
  Describer describer_;
  std::optional<Investigation> investigation_;
  std::optional<Investigation> tracer_;
  const LineSink* trace_sink_ = nullptr;
  Attempt attempt_;
  /// Of the current statement.
  Span span_;
  bool has_called_ = false;
};

}  // namespace

Attempt run_test(const model::Test& test, backend::Backend& backend, const LineSink& trace) {
  TestRun run(test, backend);
  if (trace) run.trace_to(trace);
  return run.run();
}

model::TestResult investigate(const model::Test& test, backend::Backend& backend, const Questions& questions) {
  TestRun run(test, backend);
  run.answer(questions);
  return run.run().result;
}

}  // namespace test65::run
