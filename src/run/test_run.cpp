#include "run/test_run.h"

#include <algorithm>

#include "base/format.h"
#include "run/assertion.h"
#include "run/c_arguments.h"
#include "run/call_problems.h"
#include "run/sweep/sweep.h"

namespace test65::run {
namespace {

using Kind = model::Failure::Kind;

/// An assertion in a mock can fail millions of times.
constexpr std::size_t max_failures_of_one_assertion = 3;

[[noreturn, gnu::noinline]] void refuse_word(const model::Store& store, std::int64_t value) {
  throw Fault{store.value->span,
              format("is {}, but in a sweep this stores one byte", hex_and_decimal(value, 4)),
              {format("write `{}.w =` for two", store.address->span.text())}};
}

[[noreturn, gnu::noinline]] void refuse_byte(const model::Store& store, std::uint8_t next, const Span& span) {
  throw Fault{span,
              format("looks like a word but stores one byte, and the next holds {}", hex_and_decimal(next)),
              {format("write `{0}.w = {1}` for two bytes, or `{0}.b = {1}` for one", store.address->span.text(),
                      store.value->span.text())}};
}

class TestRun final : private SweepSite {
 public:
  TestRun(const model::Suite& suite, const model::Test& test, backend::Backend& backend, const RunMode& mode)
      : test_(test),
        backend_(backend),
        mode_(mode),
        describer_(*test.symbols, *test.machine, backend.variant()),
        progress_{Evaluator(backend)},
        is_unwanted_(mode.is_unwanted) {
    if (mode.questions != nullptr) {
      backend.record(investigation_.emplace(*mode.questions, describer_, backend).recording());
    } else if (mode.tracing != nullptr && mode.tracing->is_on()) {
      backend.record(tracer_.emplace(*mode.tracing, suite.name_of(test), describer_).recording());
    } else if (mode.stops_exactly && std::ranges::count(test.machine->rules.is_fault, true) > 0) {
      backend.record(tracer_.emplace(no_tracing, "", describer_).recording());
    }
  }

  Attempt run() {
    catching_faults([&] { run_the_rest(); });
    model::TestResult& result = progress_.attempt.result;
    Questions& questions = progress_.attempt.questions;
    result.verdict = result.failures.empty() ? model::Verdict::passed : model::Verdict::failed;
    result.cycles = questions.last_cycle = backend_.cycles();
    questions.wants_trace = test_.trace && !result.failures.empty();
    if (investigation_ && questions.wants_trace) result.trace = investigation_->trace();
    if (investigation_) result.unhandled = investigation_->unhandled_io();
    return std::move(progress_.attempt);
  }

 private:
  static inline const Tracing no_tracing;

  /// All that a run which tries an interrupt must put back.
  struct Progress {
    Evaluator evaluator;
    Attempt attempt{};
    /// The next statement.
    std::size_t block = 0;
    std::size_t index = 0;
    bool has_called = false;
    bool has_raced = false;
    bool has_ended = false;
    bool drops_input = false;
    std::map<const model::Assert*, std::size_t> times_failed{};
  };

  class Point final : public RacePoint {
   public:
    Point(backend::CallPoint& point, std::function<bool(backend::CallPoint&)> tries)
        : point_(point), tries_(std::move(tries)) {}
    const backend::Step& step() const override { return point_.step(); }
    bool survives() override { return tries_(point_); }

   private:
    backend::CallPoint& point_;
    std::function<bool(backend::CallPoint&)> tries_;
  };

  const model::Test& test() const override { return test_; }
  backend::Backend& backend() override { return backend_; }
  Evaluator& evaluator() override { return progress_.evaluator; }
  Questions& questions() { return progress_.attempt.questions; }
  std::vector<model::Failure>& failures() { return progress_.attempt.result.failures; }

  template <typename Act>
  void catching_faults(Act act) {
    try {
      act();
    } catch (Fault& fault) {
      if (tracer_) tracer_->fault(fault.span, fault.label);
      failures().push_back({.span = fault.span, .label = std::move(fault.label), .notes = std::move(fault.notes)});
    }
  }

  void run_the_rest() {
    const std::array blocks = {&test_.watches, test_.setup.get(), &test_.body};
    for (; progress_.block < blocks.size(); ++progress_.block, progress_.index = 0) {
      const model::Block* block = blocks[progress_.block];
      while (block != nullptr && progress_.index < block->size() && !progress_.has_ended)
        run_statement((*block)[progress_.index++]);
    }
    if (!progress_.has_called && !progress_.has_ended) {
      throw Fault{test_.span, "runs no code, so it proves nothing", {"call the routine under test with `jsr([name])`"}};
    }
  }

  [[gnu::always_inline]] void run_statement(const model::Statement& statement) {
    // The commonest are spared an indirect call.
    if (const auto* store = std::get_if<model::Store>(&statement.action)) return carry_out(*store, statement.span);
    if (const auto* check = std::get_if<model::Assert>(&statement.action)) return carry_out(*check, statement.span);
    if (const auto* call = std::get_if<model::Call>(&statement.action)) return carry_out(*call, statement.span);
    std::visit([&](const auto& action) { carry_out(action, statement.span); }, statement.action);
  }

  void write(std::uint16_t address, std::uint32_t number, std::size_t size, const Span& span) {
    for (std::size_t index = 0; investigation_ && index < size; ++index)
      investigation_->statement_wrote(static_cast<std::uint16_t>(address + index), span);
    backend_.write_number(address, number, size);
  }

  void write(std::uint16_t address, std::span<const std::uint8_t> bytes, const Span& span) {
    Evaluator::check_range(address, bytes.size(), span);
    for (const std::uint8_t byte : bytes) write(address++, byte, 1, span);
  }

  void carry_out(const model::SetRegister& set, const Span& /*span*/) { evaluator().assign(set.name, *set.value); }
  void carry_out(const model::Let& let, const Span& /*span*/) {
    evaluator().set(let.slot, evaluator().value(*let.value));
  }
  void carry_out(const model::Watch& watch, const Span& /*span*/) { backend_.watch(watch); }
  void carry_out(const model::WatchStack& /*watch*/, const Span& /*span*/) { backend_.watch_stack(); }
  void carry_out(const model::CountInstructions& /*count*/, const Span& /*span*/) { backend_.count_instructions(); }
  void carry_out(const model::InterruptAt& interrupt, const Span& /*span*/) { backend_.interrupt_at(interrupt); }

  void carry_out(const model::InterruptAfter& interrupt, const Span& /*span*/) {
    backend_.interrupt_after(static_cast<std::uint64_t>(std::max<std::int64_t>(evaluator().value(*interrupt.cycle), 0)),
                             interrupt.kind);
  }

  void carry_out(const model::FeedReads& feed, const Span& /*span*/) {
    backend_.feed_reads(feed, evaluator().bytes(*feed.values));
    if (tracer_) tracer_->add_port(feed.address);
  }

  void carry_out(const model::Mock& mock, const Span& /*span*/) {
    backend_.mock(mock, [this, &mock](std::size_t earlier_times) {
      const std::size_t known = failures().size();
      for (const model::Statement& statement : mock.rounds[std::min(earlier_times, mock.rounds.size() - 1)])
        run_statement(statement);
      for (model::Failure& failure : std::span(failures()).subspan(known))
        failure.notes.push_back(
            format("in call {} of the mock of {}", earlier_times + 1, describer_.code(mock.address, mock.bank)));
    });
  }

  [[gnu::always_inline]] void carry_out(const model::Store& store, const Span& span) {
    using Width = model::Store::Width;
    const std::uint16_t address = evaluator().address(*store.address);
    const std::int64_t value = evaluator().value(*store.value);
    if (store.width == Width::unmarked_byte && value > 0xFF) refuse_word(store, value);
    const bool is_word = store.width == Width::word || (store.width != Width::byte && value > 0xFF);
    if (store.width == Width::by_value_or_word && !is_word && address != 0xFFFF && backend_.read(address + 1U) != 0)
      refuse_byte(store, backend_.read(address + 1U), span);
    const std::size_t size = store.width == Width::double_word ? 4 : is_word ? 2 : 1;
    Evaluator::check_fits(value, size, store.value->span);
    Evaluator::check_range(address, size, span);
    write(address, static_cast<std::uint32_t>(value), size, span);
  }

  void carry_out(const model::StoreItems& store, const Span& span) {
    const std::uint16_t address = evaluator().address(*store.address);
    write(address, evaluator().bytes(*store.items), span);
  }

  void carry_out(const model::PassArguments& passed, const Span& span) {
    pass_arguments(passed, evaluator(), backend_,
                   [&](std::uint16_t address, std::span<const std::uint8_t> bytes) { write(address, bytes, span); });
  }

  void carry_out(const model::Fill& fill, const Span& span) {
    const std::uint16_t address = evaluator().address(*fill.address);
    const std::uint64_t size = evaluator().size(*fill.size);
    const std::uint8_t value = evaluator().byte(*fill.value);
    Evaluator::check_range(address, size, span);
    write(address, Bytes(size, value), span);
  }

  void carry_out(const model::Dump& dump, const Span& /*span*/) {
    std::uint16_t address = evaluator().address(*dump.address);
    const std::uint16_t start = address;
    Bytes bytes(std::min<std::uint64_t>(evaluator().size(*dump.size), cpu::address_count - address));
    for (std::uint8_t& byte : bytes) byte = backend_.read(address++);
    const std::string text = describer_.dump(start, bytes);
    if (!tracer_ || !tracer_->print(text)) progress_.attempt.result.output += text;
  }

  void carry_out(const model::Assert& assertion, const Span& /*span*/) {
    if (const auto known = progress_.times_failed.find(&assertion);
        known != progress_.times_failed.end() && known->second == max_failures_of_one_assertion)
      return;
    if (!holds(assertion, evaluator())) report(assertion);
  }

  [[gnu::noinline]] void report(const model::Assert& assertion) {
    FailedAssertion failed = explain_failure(assertion, evaluator(), describer_);
    ++progress_.times_failed[&assertion];
    if (tracer_) tracer_->failed(failed.failure.span, failed.failure.label);
    for (const std::uint16_t address : failed.wrong_bytes) {
      questions().wrong_bytes.push_back(address);
      if (investigation_) failed.failure.notes.push_back(investigation_->last_writer(address));
    }
    failures().push_back(std::move(failed.failure));
  }

  void carry_out(const model::Assume& assumed, const Span& /*span*/) {
    progress_.drops_input = evaluator().value(*assumed.condition) == 0;
  }

  void carry_out(const model::Sweep& sweep, const Span& span) {
    progress_.has_called = progress_.has_called || has_call(sweep);
    if (is_known_to_pass(sweep)) return;
    const bool helps = mode_.help != nullptr && &mode_.help->sweep == &sweep;
    before_sweep_ = progress_;
    std::atomic<bool> is_unwanted = false;
    SweepWorker worker(sweep, *this, helps ? mode_.help->is_unwanted : is_unwanted);
    if (helps) {
      mode_.help->work(worker);
      progress_.has_ended = true;
      return;
    }
    const bool is_known = known_ending() != nullptr && known_ending()->sweep == &sweep;
    auto outcome = is_known ? *known_ending() : judge_sweep(worker, span, test_.shard, mode_.sweep_support);
    worker.rewind();
    if (auto* passed = std::get_if<PassedSweep>(&outcome)) {
      questions().lists_io = questions().lists_io || passed->touched_listed_io;
      progress_.attempt.result.sweeps.push_back(std::move(passed->figures));
      return;
    }
    const SweepEnding& ending = questions().sweep_ending = std::get<SweepEnding>(outcome);
    failures().push_back(failure_of(ending, span));
    progress_.has_ended = true;
    if (!ending.failing_input) {
      if (tracer_) tracer_->fault(span, failures().back().label);
      return;
    }
    progress_.attempt.result.ends_in_sweep = true;
    worker.begin_input(*ending.failing_input);
    run_input(*sweep.body);
  }

  const SweepEnding* known_ending() const {
    return mode_.questions != nullptr ? &mode_.questions->sweep_ending : mode_.sweep_ending;
  }

  bool is_known_to_pass(const model::Sweep& sweep) const {
    if (mode_.help != nullptr && &mode_.help->sweep == &sweep) return false;
    // Only an interrupt can change what a test that has passed does.
    if (mode_.at_each_point && !progress_.has_raced) return true;
    // To list a sweep's I/O, the investigation must see it all.
    if (mode_.questions != nullptr && mode_.questions->lists_io) return false;
    return known_ending() != nullptr && known_ending()->sweep != &sweep;
  }

  [[gnu::always_inline]] void run_input(const model::Block& block) {
    progress_.drops_input = false;
    catching_faults([&] {
      for (const model::Statement& statement : block) {
        run_statement(statement);
        if (progress_.drops_input) return;
      }
    });
  }

  Trial try_block(const model::Block& block, const std::atomic<bool>& is_unwanted) override {
    const std::atomic<bool>* outside = std::exchange(is_unwanted_, &is_unwanted);
    run_input(block);
    is_unwanted_ = outside;
    model::TestResult& result = progress_.attempt.result;
    const model::TestResult& before = before_sweep_->attempt.result;
    const Trial trial{result.failures.size() > before.failures.size(), progress_.drops_input, questions().lists_io,
                      backend_.cycles()};
    if (result.output.size() > before.output.size()) result.output.resize(before.output.size());
    if (trial.has_failed) progress_ = *before_sweep_;
    // Other threads may have had this input, so only the search can say what the test has touched.
    questions().lists_io = before_sweep_->attempt.questions.lists_io;
    return trial;
  }

  model::Bank bank_of(std::uint16_t address, const program::Symbol& base, const model::Expression& written) const {
    try {
      return program::bank_of(address, base, *test_.symbols, *test_.machine->cartridge);
    } catch (const FileError&) {
      throw Fault{written.span,
                  format("is {}, where the mapper cannot show the part of the ROM that is so far from `{}`",
                         hex_address(address), base.name)};
    }
  }

  backend::CallRequest request_for(const model::Call& call) {
    backend::CallRequest request(call);
    request.is_unwanted = is_unwanted_;
    if (call.target != nullptr) {
      request.target = evaluator().address(*call.target);
      if (call.target_base != nullptr) request.target_bank = bank_of(request.target, *call.target_base, *call.target);
    }
    if (call.stop_address != nullptr) {
      const std::uint16_t stop = request.stop_address.emplace(evaluator().address(*call.stop_address));
      if (call.stop_base != nullptr) request.stop_bank = bank_of(stop, *call.stop_base, *call.stop_address);
    }
    if (test_.cycle_limit) request.cycle_limit = std::min(*test_.cycle_limit, cpu::no_cycle_limit);
    if (!call.contract || !call.contract->writes) return request;
    request.allowed_writes.emplace();
    for (const auto& [first, last] : *call.contract->writes) {
      const model::AddressRange range{evaluator().address(*first), evaluator().address(*last) + 1U};
      if (range.end <= range.begin) throw Fault{first->span.through(last->span), "ends before it starts"};
      request.allowed_writes->push_back(range);
    }
    return request;
  }

  void carry_out(const model::Call& call, const Span& span) {
    backend::CallRequest request = request_for(call);
    cpu::Registers entry;
    if (call.contract || call.handler) entry = backend_.registers();
    progress_.has_called = true;
    if (investigation_) investigation_->call_begins();
    if (tracer_ && !call.handler) tracer_->call_begins(request.target, request.target_bank);
    const auto judge = [&](const backend::CallResult& result) { judge_call(request, result, entry, span); };
    if (call.contract && call.contract->survives && mode_.at_each_point) {
      progress_.has_raced = true;
      request.at_each_point = [&](backend::CallPoint& at) {
        Point point(at, [&](backend::CallPoint& chosen) { return passes_with_interrupt(chosen, judge); });
        return mode_.at_each_point(point);
      };
    }
    judge(backend_.call(request));
  }

  template <typename Judge>
  bool passes_with_interrupt(backend::CallPoint& point, const Judge& judge) {
    Progress saved = progress_;
    catching_faults([&] {
      point.try_interrupt([&](const backend::CallResult& result) {
        judge(result);
        run_the_rest();
      });
    });
    return std::exchange(progress_, std::move(saved)).attempt.result.failures.empty();
  }

  void judge_call(const backend::CallRequest& request, const backend::CallResult& result, const cpu::Registers& entry,
                  const Span& span) {
    const model::Call& call = request.rules;
    evaluator().note_call(result);
    questions().lists_io = questions().lists_io || result.touched_listed_io;
    for (const backend::Violation& violation : result.violations) report(violation, call, span);
    if (result.timed_out() && call.timeout_is_expected != nullptr && evaluator().value(*call.timeout_is_expected) != 0)
      return;
    if (result.end != backend::CallResult::End::returned) check_end(request, result, entry, span);
    if (call.contract) check_preserved(*call.contract, entry);
  }

  void check_end(const backend::CallRequest& request, const backend::CallResult& result, const cpu::Registers& entry,
                 const Span& span) {
    if (std::string problem = problem_with(request, result, describer_); !problem.empty()) {
      questions().has_fault_in_call = true;
      std::vector<std::string> notes =
          investigation_ ? investigation_->way_to(result.step) : std::vector<std::string>();
      notes.insert(notes.begin(), describer_.instruction_and_registers(result.step));
      const Mishap mishap{request.rules, entry, result,
                          investigation_ ? investigation_->open_calls() : std::span<const backend::Step>()};
      if (std::string advice = advice_on(mishap, *test_.machine, backend_); !advice.empty())
        notes.push_back(std::move(advice));
      throw Fault{span, std::move(problem), std::move(notes)};
    }
  }

  void report(const backend::Violation& violation, const model::Call& call, const Span& span) {
    ++questions().violations;
    std::vector<std::string> notes = describer_.callers(violation.open_calls);
    if (violation.step) notes.insert(notes.begin(), describer_.instruction_and_registers(*violation.step));
    questions().ran_past_fault = violation.is_fault && !violation.step;
    if (violation.is_fault) throw Fault{span, problem_with(violation, describer_), std::move(notes)};
    const bool breaks_contract = violation.kind == model::Violation::outside_contract;
    failures().push_back({.kind = breaks_contract ? Kind::assertion : Kind::forbidden_access,
                          .span = breaks_contract ? call.contract->writes_span : span,
                          .label = problem_with(violation, describer_),
                          .notes = std::move(notes)});
  }

  void check_preserved(const model::Contract& contract, const cpu::Registers& entry) {
    for (const auto& [name, span] : contract.preserved) {
      const std::uint8_t before = register_value(entry, name);
      const std::uint8_t after = register_value(backend_.registers(), name);
      if (before == after) continue;
      ++questions().changed_registers;
      failures().push_back({Kind::assertion, span,
                            format("is not preserved: {} was {} at entry, and is {}", span.text(),
                                   hex_and_decimal(before), hex_and_decimal(after))});
      if (investigation_) failures().back().notes = investigation_->last_changer(name);
    }
  }

  const model::Test& test_;
  backend::Backend& backend_;
  const RunMode& mode_;
  Describer describer_;
  Progress progress_;
  std::optional<Progress> before_sweep_;
  const std::atomic<bool>* is_unwanted_;
  std::optional<Investigation> investigation_;
  std::optional<Tracer> tracer_;
};

}  // namespace

Attempt run_test(const model::Suite& suite, const model::Test& test, backend::Backend& backend, const RunMode& mode) {
  return TestRun(suite, test, backend, mode).run();
}

}  // namespace test65::run
