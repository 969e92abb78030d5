#include "run/exec/exec.h"

#include "backend/sim/sim_call.h"
#include "base/format.h"
#include "cpu/disassembler.h"
#include "cpu/instructions.h"
#include "run/exec/sim65_calls.h"

namespace test65::run {
namespace {

// sim65's.
constexpr int timeout_status = 126;
constexpr int error_status = 127;
constexpr std::uint8_t sim65_unloaded_byte = 0xFF;

class Execution {
 public:
  explicit Execution(const ExecOptions& options)
      : options_(options),
        limit_(options.max_cycles == 0 ? cpu::no_cycle_limit : std::min(options.max_cycles, cpu::no_cycle_limit)) {
    const std::string& path = options.command.front();
    const Bytes file = read_bytes(path);
    if (!program::is_sim65(file)) {
      load_plain(program::read_prg(path, file, {options.load_address}));
    } else if (options.load_address) {
      throw FileError(format("`{}` is a sim65 image, which has its own load address", path));
    } else {
      load_sim65(program::read_sim65(path, file));
    }
    if (options.start) machine_->state().pc = *options.start;
    if (options.success) machine_->add_pause(*options.success);
  }

  ExecResult run() {
    std::optional<ExecResult> result;
    const Describer describer(options_.symbols, loaded_, machine_->state().variant);
    if (options_.tracing.is_on())
      tracer_.emplace(options_.tracing, options_.command.front(), describer).call_begins(machine_->state().pc);
    while (!result) result = advance();
    if (tracer_ && !result->problem.empty()) tracer_->fault({}, result->problem);
    tracer_.reset();
    result->cycles = machine_->state().cycles;
    return *result;
  }

 private:
  void build(cpu::Variant variant) {
    machine_.emplace(machine::Hardware{options_.variant.value_or(variant)}, options_.engine);
  }

  void load(const program::Image& image) {
    machine_->load(image.address, image.bytes);
    loaded_.loads.push_back(std::make_shared<program::Image>(image));
  }

  void load_plain(const program::Image& image) {
    build(cpu::Variant::nmos);
    load(image);
    const bool has_vector = image.address <= cpu::reset_vector && image.end() >= cpu::reset_vector + 2U;
    machine_->state().pc =
        has_vector ? program::little_endian_word(image.bytes, cpu::reset_vector - image.address) : image.address;
  }

  void load_sim65(const program::Sim65Program& program) {
    build(program.is_65c02 ? cpu::Variant::wdc_65c02 : cpu::Variant::nmos);
    cpu::State& state = machine_->state();
    state.ram.fill(sim65_unloaded_byte);
    load(program.image);
    machine_->poke(cpu::reset_vector, static_cast<std::uint8_t>(program.entry));
    machine_->poke(cpu::reset_vector + 1, static_cast<std::uint8_t>(program.entry >> 8));
    state.pc = program.entry;
    calls_.emplace(*machine_, program, options_.command, options_.allowed_folders);
  }

  std::string here() const {
    const cpu::State& state = machine_->state();
    return format("{}: {}  {}", hex_address(state.pc),
                  cpu::disassemble(state.variant, cpu::encoded_at(state, state.pc)), cpu::describe(state.registers()));
  }

  ExecResult timeout() const {
    return {timeout_status, 0, format("passed the limit of {} at {}", counted(limit_, "cycle"), here())};
  }

  ExecResult stuck() const {
    // Under sim65 it would spin until the limit.
    const bool meets_limit = calls_ && options_.max_cycles != 0;
    return {meets_limit ? timeout_status : 1, 0, format("the program jumps to itself at {}", here())};
  }

  std::optional<ExecResult> advance() {
    cpu::State& state = machine_->state();
    if (!tracer_ && machine_->run(limit_) == cpu::Pause::stuck) return stuck();
    if (state.cycles > limit_) return timeout();
    if (state.pc == options_.success) return ExecResult();
    if (calls_ && calls_->is_call(state.pc)) return make_call();
    const std::uint16_t start = state.pc;
    const cpu::Op op = state.instruction_at(start).op;
    step(!cpu::halts(op));
    if (cpu::halts(op)) return ExecResult{error_status, 0, format("the processor halted at {}", here())};
    if (cpu::can_get_stuck(op) && state.pc == start) return stuck();
    return std::nullopt;
  }

  void step(bool runs) {
    const backend::Step before = backend::next_step(machine_->state());
    accesses_.clear();
    if (runs) machine_->step(&accesses_);
    if (tracer_)
      tracer_->recording().on_event(
          {backend::Event::Kind::instruction, before, accesses_, backend::io_range(machine_->state())});
  }

  std::optional<ExecResult> make_call() {
    if (tracer_) tracer_->host_call(machine_->state().pc);
    try {
      if (const std::optional<int> status = calls_->carry_out()) return ExecResult{*status};
      return std::nullopt;
    } catch (const Sim65Calls::Error& error) {
      return ExecResult{error_status, 0, error.what()};
    }
  }

  const ExecOptions& options_;
  std::uint64_t limit_;
  std::optional<machine::Machine> machine_;
  model::MachineSetup loaded_;
  std::optional<Sim65Calls> calls_;
  std::optional<Tracer> tracer_;
  std::vector<cpu::Access> accesses_;
};

}  // namespace

ExecResult exec(const ExecOptions& options) { return Execution(options).run(); }

}  // namespace test65::run
