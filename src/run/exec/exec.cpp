#include "run/exec/exec.h"

#include <algorithm>

#include "backend/sim/sim_call.h"
#include "base/format.h"
#include "cpu/disassembler.h"
#include "cpu/instructions.h"
#include "insight/measured_code.h"
#include "run/exec/llvm_mos_ports.h"
#include "run/exec/sim65_calls.h"

namespace test65::run {
namespace {

// sim65's.
constexpr int timeout_status = 126;
constexpr int error_status = 127;
constexpr std::uint8_t sim65_unloaded_byte = 0xFF;

/// What a shell reports when llvm-mos's own simulator aborts.
constexpr int abort_status = 134;

program::ProgramFile read_program(const ExecOptions& options) {
  const std::string& path = options.command.front();
  const Bytes file = read_bytes(path);
  if (options.format.empty() && !options.load_address && program::is_for_llvm_mos_sim(file)) {
    return program::read_program_file(path, file, {.format = std::string(program::llvm_mos_sim_format)});
  }
  program::ProgramFile program =
      program::read_program_file(path, file, {{options.load_address}, options.format, "--format prg"});
  if (program.cartridge) {
    throw FileError(
        format("`{}` is an NES cartridge, which `exec` cannot run: `load` it in a suite, and call its "
               "routines there",
               path));
  }
  return program;
}

/// An ELF file does not name its target, but one that has bytes where the ports are is not for the simulator.
bool has_llvm_mos_ports(const program::ProgramFile& program) {
  return program.is_llvm_mos && std::ranges::none_of(program.blocks, [](const program::Image& block) {
           return block.address <= LlvmMosPorts::last && block.end() > LlvmMosPorts::first;
         });
}

class Execution {
 public:
  explicit Execution(const ExecOptions& options)
      : options_(options),
        limit_(options.max_cycles == 0 ? cpu::no_cycle_limit : std::min(options.max_cycles, cpu::no_cycle_limit)) {
    load(read_program(options));
    if (options.start) machine_->state().pc = *options.start;
    if (options.success) machine_->add_pause(*options.success);
    if (options.measures) machine_->measure(*options.measures);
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
    if (options_.measures) {
      const Measurements ran = machine_->take_measurements();
      const insight::CodeMap map = insight::map_code(loaded_, options_.symbols, ran, machine_->state().variant);
      result->measured = insight::measured_code(map, ran, *options_.measures);
    }
    return *result;
  }

 private:
  void load(const program::ProgramFile& program) {
    const cpu::Variant variant = program.is_65c02 ? cpu::Variant::wdc_65c02 : cpu::Variant::nmos;
    machine_.emplace(machine::Hardware{options_.variant.value_or(variant)}, options_.engine);
    cpu::State& state = machine_->state();
    if (program.sim65_stack_pointer) state.ram.fill(sim65_unloaded_byte);
    for (const program::Image& block : program.blocks) {
      machine_->load(block.address, block.bytes);
      loaded_.loads.push_back(std::make_shared<program::Image>(block));
    }
    state.pc = program.entry.value_or(program.word_at(cpu::reset_vector).value_or(program.blocks.front().address));
    if (program.sim65_stack_pointer) {
      machine_->poke(cpu::reset_vector, static_cast<std::uint8_t>(state.pc));
      machine_->poke(cpu::reset_vector + 1, static_cast<std::uint8_t>(state.pc >> 8));
      calls_.emplace(*machine_, program, options_.command, options_.allowed_folders);
    }
    if (has_llvm_mos_ports(program)) ports_.emplace(*machine_);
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
    if (!tracer_ && (ports_ ? ports_->run(limit_) : machine_->run(limit_)) == cpu::Pause::stuck) return stuck();
    if (state.cycles > limit_) return timeout();
    if (state.pc == options_.success) return ExecResult();
    if (calls_ && calls_->is_call(state.pc)) return make_call();
    const std::uint16_t start = state.pc;
    const cpu::Op op = state.instruction_at(start).op;
    step(!cpu::halts(op));
    if (cpu::halts(op)) return ExecResult{error_status, 0, format("the processor halted at {}", here())};
    if (ports_ && ports_->ending()) return end_through_port(*ports_->ending(), start);
    if (cpu::can_get_stuck(op) && state.pc == start) return stuck();
    return std::nullopt;
  }

  static ExecResult end_through_port(const LlvmMosPorts::Ending& ending, std::uint16_t address) {
    if (!ending.is_abort) return {ending.status};
    return {abort_status, 0, format("the program aborted at {}", hex_address(address))};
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
  std::optional<LlvmMosPorts> ports_;
  std::optional<Tracer> tracer_;
  std::vector<cpu::Access> accesses_;
};

}  // namespace

ExecResult exec(const ExecOptions& options) { return Execution(options).run(); }

}  // namespace test65::run
