// Runs the programs that `test65 exec` cannot judge, and reports as `test65 exec --cycles --jit-stats` does.

#include <map>

#include "base/format.h"
#include "judges.h"

namespace test65::gates {
namespace {

using Judge = void (*)(machine::Machine&, std::span<const Path>);

constexpr int usage_status = 2;
constexpr const char* usage =
    "usage: gate_harness interp|jit 6502|2a03|wdc65c02 JUDGE FILE...\n"
    "judges: decimal IMAGE, interrupts IMAGE, lorenz FOLDER, nestest ROM, nestest-log ROM LOG\n";

void print_totals(const machine::Machine& machine) {
  const std::uint64_t cycles = machine.state().cycles;
  const jit::Statistics jit = machine.jit_statistics();
  const double share = cycles == 0 ? 0 : 100.0 * static_cast<double>(jit.cycles) / static_cast<double>(cycles);
  std::fputs(format("{} cycles\n", cycles).c_str(), stdout);
  const std::string line =
      format("JIT: {} regions compiled, {} invalidated, {} linked; {} of {} cycles ({:.1f}%) ran as compiled code\n",
             jit.compiled, jit.retired, jit.linked, jit.cycles, cycles, share);
  std::fputs(line.c_str(), stderr);
}

int run(std::span<char* const> arguments) {
  const std::map<std::string_view, machine::EngineKind> engines = {{"interp", machine::EngineKind::interpreter},
                                                                   {"jit", machine::EngineKind::jit}};
  const std::map<std::string_view, cpu::Variant> variants = {
      {"6502", cpu::Variant::nmos}, {"2a03", cpu::Variant::ricoh_2a03}, {"wdc65c02", cpu::Variant::wdc_65c02}};
  const std::map<std::string_view, Judge> judges = {{"decimal", judge_decimal},
                                                    {"interrupts", judge_interrupts},
                                                    {"lorenz", judge_lorenz},
                                                    {"nestest", judge_nestest},
                                                    {"nestest-log", judge_nestest_log}};
  if (arguments.size() < 4 || !engines.contains(arguments[0]) || !variants.contains(arguments[1]) ||
      !judges.contains(arguments[2])) {
    std::fputs(usage, stderr);
    return usage_status;
  }
  machine::Machine machine({.variant = variants.at(arguments[1])}, {.kind = engines.at(arguments[0])});
  int status = 0;
  try {
    judges.at(arguments[2])(machine, std::vector<Path>(arguments.begin() + 3, arguments.end()));
  } catch (const std::runtime_error& error) {
    std::fputs(format("gate_harness: {}\n", error.what()).c_str(), stderr);
    status = 1;
  }
  print_totals(machine);
  return status;
}

}  // namespace
}  // namespace test65::gates

int main(int count, char** arguments) { return test65::gates::run(std::span(arguments + 1, arguments + count)); }
