#include "lanes/sweep_recorder.h"

#include <algorithm>

#include "cpu/arithmetic.h"
#include "lanes/expression_recorder.h"

namespace test65::lanes {
namespace {

using model::Operator;
using model::Register;

/// Carries out one statement for one path.
class StatementRecorder {
 public:
  struct Context {
    Recording& recording;
    Memory& memory;
    CodeOrder& order;
    Budget& budget;
    Value dropped = bit(false);
  };

  StatementRecorder(Context& context, Path& path)
      : context_(context),
        recording_(context.recording),
        graph_(recording_.graph),
        numbers_(recording_.numbers),
        path_(path),
        values_(recording_, context.memory, path) {}

  /// Appends the paths that go on after it.
  void run(const model::Statement& statement, std::vector<Path>& after) {
    if (const auto* call = std::get_if<model::Call>(&statement.action)) return run_call(*call, after);
    std::visit([&](const auto& action) { carry_out(action); }, statement.action);
    go_on(path_, after);
  }

 private:
  void go_on(Path& path, std::vector<Path>& after) {
    if (path.samples.none() || graph_.size() > context_.budget.operations) return recording_.leave(path);
    after.push_back(std::move(path));
  }

  /// Mocks, ports and interrupts are for the scalar engines.
  void carry_out(const auto& /*other*/) { recording_.leave(path_); }

  void carry_out(const model::Let& let) {
    const Number value = values_.value(*let.value);
    path_.variables.resize(std::max(path_.variables.size(), let.slot + 1));
    path_.variables[let.slot] = value;
  }

  void carry_out(const model::SetRegister& set) {
    LaneCore cpu(recording_, context_.memory, path_);
    const Value value =
        model::is_flag(set.name) ? values_.truth(*set.value) : values_.encode(values_.value(*set.value), 1)[0];
    switch (set.name) {
      case Register::a: cpu.a = value; break;
      case Register::x: cpu.x = value; break;
      case Register::y: cpu.y = value; break;
      case Register::stack_pointer: cpu.s = value; break;
      case Register::carry: cpu.carry = value; break;
      case Register::zero: cpu::set_z(cpu, cpu::only_if(cpu, cpu.negate(value), 1)); break;
      case Register::negative: cpu::set_nz_apart(cpu, value, cpu.nz.low); break;
      case Register::overflow: cpu.overflow = value; break;
      case Register::decimal: cpu.set_decimal(value); break;
      case Register::interrupt_disable: cpu.set_interrupt_disable(value); break;
      default: recording_.leave(path_);
    }
  }

  void store(Word address, std::span<const Value> bytes) {
    for (const Value value : bytes) {
      context_.memory.write(path_, std::exchange(address, context_.memory.index(address, byte(1))), value);
    }
  }

  void carry_out(const model::Store& stored) {
    using Width = model::Store::Width;
    const Number value = values_.value(*stored.value);
    const bool goes_by_value = stored.width == Width::by_value || stored.width == Width::by_value_or_word;
    const std::size_t size = stored.width == Width::double_word                                     ? 4
                             : stored.width == Width::word || (goes_by_value && value.least > 0xFF) ? 2
                                                                                                    : 1;
    const bool may_mean_word = stored.width == Width::by_value_or_word && size == 1;
    const Word address = values_.address(*stored.address, may_mean_word ? 2 : size);
    if (may_mean_word) {
      const Value next = values_.load(context_.memory.index(address, byte(1)), 1)[0];
      recording_.leave_if(path_, graph_.negate(graph_.make(Op::equal, next, byte(0))));
    }
    store(address, values_.encode(value, size));
  }

  void carry_out(const model::StoreItems& stored) {
    const Word address = values_.address(*stored.address, stored.items->size());
    store(address, values_.bytes(*stored.items));
  }

  void carry_out(const model::Fill& fill) {
    const std::size_t size = values_.fixed(*fill.size, cpu::address_count);
    const Word address = values_.address(*fill.address, size);
    store(address, std::vector(size, values_.encode(values_.value(*fill.value), 1)[0]));
  }

  /// What a passing input prints is not shown.
  void carry_out(const model::Dump& dump) {
    values_.address(*dump.address);
    recording_.leave_if(path_, numbers_.is_outside(values_.value(*dump.size), 0, INT64_MAX));
  }

  void carry_out(const model::PassArguments& passed) {
    using Kind = model::PassArguments::Place::Kind;
    std::vector<std::vector<Value>> arguments;
    for (const auto& argument : passed.arguments)
      arguments.push_back(values_.encode(values_.value(*argument.value), argument.size));
    const Number pointer = numbers_.from_bytes(values_.load(Word::fixed(passed.stack_pointer), 2));
    std::int64_t stack = pointer.least != 0 ? pointer.least : passed.stack_top;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      std::vector<Value>& bytes = arguments[index];
      const auto& places = passed.arguments[index].places;
      if (places.empty()) store(Word::fixed(static_cast<unsigned>(stack -= std::ssize(bytes))), bytes);
      bytes.resize(places.size(), byte(0));
      for (std::size_t at = 0; at < places.size(); ++at) {
        if (places[at].kind == Kind::a) path_.processor.a = bytes[at];
        if (places[at].kind == Kind::x) path_.processor.x = bytes[at];
        if (places[at].kind == Kind::memory) store(Word::fixed(places[at].address), {&bytes[at], 1});
      }
    }
    if (!pointer.is_constant() || stack < 0) recording_.leave(path_);
    store(Word::fixed(passed.stack_pointer), values_.encode(numbers_.constant(stack), 2));
  }

  void carry_out(const model::Assert& assertion) {
    if (assertion.only_if != nullptr) return recording_.leave(path_);
    recording_.leave_if(path_, graph_.negate(values_.truth(*assertion.condition)));
  }

  void carry_out(const model::Assume& assumed) {
    const Value holds = values_.truth(*assumed.condition);
    context_.dropped = graph_.either(context_.dropped, graph_.both(path_.mask, graph_.negate(holds)));
    recording_.narrow(path_, holds);
  }

  /// One that switches no bank in, and ends by returning or at an address.
  bool is_plain(const model::Call& call, const Word& target) const {
    const std::optional<std::uint16_t> fixed = target.number();
    const bool is_mapped = call.target_bank == model::any_bank ||
                           (fixed && recording_.start.banks[*fixed >> cpu::window_shift] == call.target_bank);
    return is_mapped && call.stop_bank == model::any_bank && call.target_base == nullptr && call.stop_base == nullptr &&
           !call.stops_after_any_step && !call.caller && !call.instruction_limit && is_fixed(path_.processor.s);
  }

  CallTerms terms_of(const model::Call& call) {
    CallTerms terms{call.closing_rts};
    if (call.stop_address != nullptr) terms.stop_address = values_.fixed(*call.stop_address, 0xFFFF);
    if (!call.contract || !call.contract->writes) return terms;
    terms.allowed_writes.emplace();
    for (const auto& [first, last] : *call.contract->writes) {
      const model::AddressRange range{values_.fixed(*first, 0xFFFF), values_.fixed(*last, 0xFFFF) + 1};
      if (range.end <= range.begin) recording_.leave(path_);
      terms.allowed_writes->push_back(range);
    }
    return terms;
  }

  void run_call(const model::Call& call, std::vector<Path>& after) {
    if (call.handler) return recording_.leave(path_);
    const Word target = values_.address(*call.target);
    const CallTerms terms = terms_of(call);
    if (!is_plain(call, target)) return recording_.leave(path_);
    std::vector<std::pair<Register, Number>> preserved;
    for (std::size_t at = 0; call.contract && at < call.contract->preserved.size(); ++at) {
      const Register name = call.contract->preserved[at].name;
      preserved.emplace_back(name, values_.register_value(name));
    }
    CallRecorder recorder(recording_, context_.memory, context_.order, context_.budget, terms);
    for (Path& ended : recorder.run(std::move(path_), target)) {
      const auto limit = static_cast<std::int64_t>(recording_.start.given.cycle_limit);
      recording_.leave_if(ended, numbers_.is_outside(recording_.cycles_of(ended), 0, limit));
      for (const auto& [name, before] : preserved) {
        const Number now = ExpressionRecorder(recording_, context_.memory, ended).register_value(name);
        recording_.leave_if(ended, numbers_.truth(numbers_.apply(Operator::not_equal, before, now).number));
      }
      go_on(ended, after);
    }
  }

  Context& context_;
  Recording& recording_;
  Graph& graph_;
  Numbers& numbers_;
  Path& path_;
  ExpressionRecorder values_;
};

/// Absent if its list is too long for a table.
std::optional<Number> value_of(Recording& recording, const model::Sweep::Variable& variable, Value indexes) {
  Numbers& numbers = recording.numbers;
  const bool is_vast = variable.last_index > INT64_MAX;
  const Number index = numbers.narrowed(indexes, is_vast ? INT64_MIN : 0,
                                        is_vast ? INT64_MAX : static_cast<std::int64_t>(variable.last_index));
  if (variable.list.size() > cpu::address_count) return std::nullopt;
  if (!variable.list.empty()) return numbers.look_up(index, variable.list);
  const Number step = numbers.constant(static_cast<std::int64_t>(variable.step));
  return numbers.add(numbers.apply(Operator::multiply, index, step).number, numbers.constant(variable.first));
}

Path first_path(Recording& recording, Memory& memory, const model::Sweep& sweep,
                std::span<const std::uint64_t, sample_count> samples) {
  const cpu::Registers& registers = recording.start.registers;
  Path path{.processor = {byte(registers.a), byte(registers.x), byte(registers.y), byte(registers.s)}};
  LaneCore cpu(recording, memory, path);
  cpu::set_status(cpu, byte(registers.p));
  for (const std::int64_t number : recording.start.given.variables)
    path.variables.push_back(recording.numbers.constant(number));
  const model::SweepInputs inputs(sweep);
  for (std::size_t at = 0; at < sweep.variables.size(); ++at) {
    const model::Sweep::Variable& variable = sweep.variables[at];
    std::array<std::uint64_t, sample_count> indexes{};
    std::ranges::transform(samples, indexes.begin(), [&](std::uint64_t input) { return inputs.index_of(input, at); });
    const auto value = value_of(recording, variable, recording.graph.input(at, index_size(variable), indexes));
    if (!value) recording.leave(path);
    path.variables.resize(std::max(path.variables.size(), variable.slot + 1));
    path.variables[variable.slot] = value.value_or(Number());
  }
  return path;
}

}  // namespace

std::size_t index_size(const model::Sweep::Variable& variable) {
  return size_for(0, static_cast<std::int64_t>(std::min<std::uint64_t>(variable.last_index, INT64_MAX)));
}

Outputs record_sweep(Recording& recording, const model::Sweep& sweep,
                     std::span<const std::uint64_t, sample_count> samples, CodeOrder& order, Budget& budget) {
  Memory memory(recording);
  StatementRecorder::Context context{recording, memory, order, budget};
  std::vector<Path> paths = {first_path(recording, memory, sweep, samples)};
  for (const model::Statement& statement : *sweep.body) {
    for (Path& path : std::exchange(paths, {})) StatementRecorder(context, path).run(statement, paths);
  }
  Graph& graph = recording.graph;
  Number cycles = paths.empty() ? Number() : recording.cycles_of(paths[0]);
  for (std::size_t at = 1; at < paths.size(); ++at) {
    cycles = recording.numbers.select(paths[at].mask, recording.cycles_of(paths[at]), cycles);
  }
  return {graph.negate(graph.either(recording.left_over, context.dropped)), recording.left_over, cycles};
}

}  // namespace test65::lanes
