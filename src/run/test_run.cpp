#include "run/test_run.h"

#include "base/format.h"
#include "run/assertion.h"
#include "run/call_problems.h"

namespace test65::run {
namespace {

class TestRun {
 public:
  TestRun(const model::Test& test, backend::Backend& backend)
      : test_(test),
        backend_(backend),
        evaluator_(backend),
        describer_(*test.symbols, *test.machine, backend.variant()) {}

  void trace(const Tracing& tracing, std::string_view name) {
    backend_.record(tracer_.emplace(tracing, name, describer_).recording());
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
      if (tracer_) tracer_->fault(fault.span, fault.label);
      result.failures.push_back({.span = fault.span, .label = std::move(fault.label), .notes = std::move(fault.notes)});
    }
    result.verdict = result.failures.empty() ? model::Verdict::passed : model::Verdict::failed;
    result.cycles = attempt_.questions.last_cycle = backend_.cycles();
    attempt_.questions.wants_trace = test_.trace && !result.failures.empty();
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

  void carry_out(const model::SetRegister& set) { evaluator_.assign(set.name, *set.value); }
  void carry_out(const model::FeedReads& feed) {
    backend_.feed_reads(feed);
    if (tracer_) tracer_->add_port(feed.address);
  }

  void carry_out(const model::Watch& watch) { backend_.watch(watch); }
  void carry_out(const model::CountInstructions& /*count*/) { backend_.count_instructions(); }
  void carry_out(const model::RaiseInterrupt& interrupt) { backend_.raise_interrupt(interrupt); }

  void carry_out(const model::Mock& mock) {
    backend_.mock(mock, [this, &mock, arrivals = std::size_t{0}]() mutable {
      const Span call = span_;
      run_block(mock.rounds[std::min(arrivals++, mock.rounds.size() - 1)]);
      span_ = call;
    });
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
    const std::string text = describer_.dump(address, bytes);
    if (!tracer_ || !tracer_->print(text)) attempt_.result.output += text;
  }

  void carry_out(const model::Assert& assertion) {
    std::optional<FailedAssertion> failed = check_assertion(assertion, evaluator_, describer_);
    if (!failed) return;
    if (tracer_) tracer_->failed(failed->failure.span, failed->failure.label);
    for (const std::uint16_t address : failed->wrong_bytes) {
      attempt_.questions.wrong_bytes.push_back(address);
      if (investigation_) failed->failure.notes.push_back(investigation_->last_writer(address));
    }
    attempt_.result.failures.push_back(std::move(failed->failure));
  }

  void carry_out(const model::Call& call) {
    backend::CallRequest request{call, evaluator_.address(*call.target)};
    if (call.stop_address != nullptr) request.stop_address = evaluator_.address(*call.stop_address);
    if (test_.cycle_limit) request.cycle_limit = std::min(*test_.cycle_limit, cpu::no_cycle_limit);
    has_called_ = true;
    if (investigation_) investigation_->call_begins();
    if (tracer_) tracer_->call_begins(request.target);
    const backend::CallResult result = backend_.call(request);
    for (const backend::Violation& violation : result.violations) report(violation);

    evaluator_.set_timed_out(result.timed_out());
    if (result.timed_out() && call.timeout_is_expected != nullptr && evaluator_.value(*call.timeout_is_expected) != 0)
      return;
    std::string problem = problem_with(request, result, describer_);
    if (problem.empty()) return;
    attempt_.questions.has_fault_in_call = true;
    std::vector<std::string> notes = investigation_ ? investigation_->way_to(result.step) : std::vector<std::string>();
    notes.insert(notes.begin(), describer_.instruction_and_registers(result.step));
    throw Fault{span_, std::move(problem), std::move(notes)};
  }

  void report(const backend::Violation& violation) {
    ++attempt_.questions.violations;
    model::Failure failure{model::Failure::Kind::forbidden_access, span_, problem_with(violation, describer_)};
    if (violation.step) {
      failure.notes = describer_.callers(violation.open_calls);
      failure.notes.insert(failure.notes.begin(), describer_.instruction_and_registers(*violation.step));
    }
    attempt_.result.failures.push_back(std::move(failure));
  }

  const model::Test& test_;
  backend::Backend& backend_;
  Evaluator evaluator_;
  Describer describer_;
  std::optional<Investigation> investigation_;
  std::optional<Tracer> tracer_;
  Attempt attempt_;
  /// Of the current statement.
  Span span_;
  bool has_called_ = false;
};

}  // namespace

Attempt run_test(const model::Suite& suite, const model::Test& test, backend::Backend& backend,
                 const Tracing& tracing) {
  TestRun run(test, backend);
  if (tracing.is_on()) run.trace(tracing, suite.name_of(test));
  return run.run();
}

model::TestResult investigate(const model::Test& test, backend::Backend& backend, const Questions& questions) {
  TestRun run(test, backend);
  run.answer(questions);
  return run.run().result;
}

}  // namespace test65::run
