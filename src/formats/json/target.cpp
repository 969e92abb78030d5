#include "formats/json/target.h"

#include "formats/json/expected.h"
#include "formats/json/setup.h"

namespace test65::formats::json {
namespace {

using model::Expression;
using model::Register;

constexpr std::uint16_t nmi_vector = 0xFFFA;
constexpr std::uint16_t irq_vector = 0xFFFE;
constexpr std::int64_t break_bit = 0x10;

/// The format's first tool counts too few cycles, so twice its default keeps what finished there finishing. A test that
/// asks about timeouts keeps its figure.
constexpr std::uint64_t default_cycle_limit = 20'000;
constexpr std::uint64_t cycle_limit_when_asked = 10'000;

}  // namespace

LinkedProgram& Target::open_program(const Node& node, const Config& config, Scope& scope, Reading& reading) {
  std::optional<Path> path = reading.options.symbols;
  if (config.debug_file != nullptr) {
    const Path written = scope.string(*config.debug_file);
    const std::array folders = {Path(), Path(config.debug_file->span.file->path()).parent_path(),
                                Path(node.span.file->path()).parent_path()};
    path = find_in(folders, written).value_or(written);
  }
  if (!path) {
    reading.diagnostics.add({.trouble = Trouble::usage,
                             .message = format("`{}` needs the program's debug file", node.span.file->path()),
                             .help = "name it in config.debugFile, or with --symbols FILE (6502_tester: -d FILE)"});
    throw BadInput();
  }
  try {
    LinkedProgram& program = reading.linked_program(*path);
    if (!program.file().data().segments.empty()) return program;
    throw FileError(
        format("`{}` has no segments; a scenario needs the file that `ld65 --dbgfile` writes", path->string()));
  } catch (const FileError& error) {
    reading.report(error, config.debug_file != nullptr ? config.debug_file->span : Span());
    throw BadInput();
  }
}

Target::Target(const Node& node, const Config& config, Scope& scope, Reading& reading)
    : scope_(scope),
      reading_(reading),
      program_(open_program(node, config, scope, reading)),
      values_(scope, reading, program_, setup_) {
  const Node& target = scope.object(node, names("testType", "start", "end"));
  if (const Node* type = target.find("testType"))
    type_ = static_cast<Type>(scope.choice(*type, names("JSR", "address", "NMI", "IRQ")));
  cycle_limit_ = config.read_cycle_limit(scope);
  if (!cycle_limit_) cycle_limit_ = reading.options.cycle_limit;
  load(target.find("start"), config);

  entry_->push_back(
      {target.span, model::SetRegister{Register::interrupt_disable, values_.pool.constant(0, target.span)}});
  call_ = {.closing_rts = model::Call::ClosingRts::ordinary,
           .brk = model::Call::Brk::ordinary,
           .stops_after_any_step = true};
  is_interrupt() ? plan_interrupt(target) : plan_subroutine(target);
}

void Target::load(const Node* start, const Config& config) {
  program::LayoutOptions options{reading_.options.image, std::nullopt, config.hidden_segments(scope_, program_.file())};
  if (const Node* label = start != nullptr ? scope_.object(*start).find("label") : nullptr)
    options.preferred = values_.label(*label).segment;
  try {
    const LoadedProgram& loaded = program_.load(options, reading_.files, reading_.machines);
    setup_ = loaded.machine;
    config.add_checks(values_, program_.file(), loaded, setup_.rules);
    machine_ = reading_.machine_with_checks(setup_, *program_.symbols());
  } catch (const FileError& error) {
    reading_.report(error);
    throw BadInput();
  }
}

void Target::plan_subroutine(const Node& target) {
  const Node* given_end = target.find("end");
  const std::uint16_t end = given_end != nullptr ? values_.address(*given_end) : default_return_address;
  call_.target = values_.pool.constant(values_.address(scope_.required(target, "start")), target.span);
  call_.target_bank = values_.bank(scope_.required(target, "start"));
  call_.stop_address = values_.pool.constant(end, target.span);
  if (given_end != nullptr) call_.stop_bank = values_.bank(*given_end);
  if (type_ == Type::address && end != default_return_address) call_.caller = default_return_address;
  add_return_address(static_cast<std::uint16_t>(call_.caller.value_or(end) - 1), target.span, values_.pool, *entry_);
}

void Target::plan_interrupt(const Node& target) {
  const std::uint16_t vector = type_ == Type::nmi ? nmi_vector : irq_vector;
  const int handler = setup_.loaded_byte(vector) | setup_.loaded_byte(vector + 1U) << 8;
  if (const Node* start = target.find("start"); start != nullptr && values_.address(*start) != handler) {
    scope_.fail(*start,
                format("an interrupt starts at its vector, and the one at {} holds {}", hex_address(vector),
                       hex_address(handler)),
                "leave `start` out");
  }
  if (const Node* end = target.find("end"); end != nullptr && values_.address(*end) != default_return_address) {
    scope_.fail(*end, "an interrupt ends at its RTI", "leave `end` out, or use the testType `address`");
  }
  call_.target = values_.pool.add(
      {.kind = Expression::Kind::memory_word, .operands = {values_.pool.constant(vector, target.span)}});
  call_.stop_address = values_.pool.constant(default_return_address, target.span);
  add_return_address(default_return_address, target.span, values_.pool, *entry_);
}

void Target::fill_in(model::Test& test, const Node& object) {
  Setup setup(values_);
  Expected expected(values_);
  if (const Node* node = object.find("setup")) setup.read(*node);
  if (const Node* node = object.find("expected")) expected.read(*node);

  model::ExpressionPool& pool = values_.pool;
  model::Block& body = test.body;
  auto stack_pointer = static_cast<std::uint8_t>(first_stack_pointer - 2);
  setup.add_registers(body);
  if (is_interrupt()) {
    const Expression* status = pool.add({.kind = Expression::Kind::processor_register, .name = Register::status});
    const std::array pushed = {
        pool.binary(model::Operator::bit_xor, status, pool.constant(break_bit, test.span), test.span)};
    add_pushes(pushed, stack_pointer--, test.span, pool, body);
    body.push_back({test.span, model::SetRegister{Register::interrupt_disable, pool.constant(1, test.span)}});
  }
  setup.add_stack(stack_pointer, body);
  setup.add_memory(body);
  setup.add_hooks_and_mocks(body);
  expected.add_watches(body);
  model::Call call = call_;
  call.timeout_is_expected = expected.timeout_condition();
  body.push_back({test.span, call});
  expected.add_assertions(stack_pointer, body);

  test.cycle_limit =
      cycle_limit_.value_or(call.timeout_is_expected != nullptr ? cycle_limit_when_asked : default_cycle_limit);
  test.machine = machine_;
  test.symbols = program_.symbols();
  test.setup = entry_;
}

}  // namespace test65::formats::json
