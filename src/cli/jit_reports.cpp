#include "cli/jit_reports.h"

#include "base/format.h"
#include "report/console.h"

namespace test65::cli {

machine::EngineSettings JitReports::settings() {
  machine::EngineSettings settings = options_.settings;
  settings.jit.on_finished = [this](const jit::Statistics& statistics) {
    const std::lock_guard lock(mutex_);
    total_.add(statistics);
  };
  if (options_.dump_folder) {
    settings.jit.on_compiled = [this](std::uint16_t pc, const std::string& text) {
      write_whole_file(*options_.dump_folder / format("{:05}-{:04X}.txt", ++dumped_, pc), text);
    };
  }
  return settings;
}

void JitReports::finish(std::uint64_t all_cycles) const {
  const auto share_of = [&](std::uint64_t cycles) {
    return all_cycles == 0 ? 0 : 100.0 * static_cast<double>(cycles) / static_cast<double>(all_cycles);
  };
  if (options_.prints_statistics) {
    report::Console(stderr).write(
        format("JIT: {} compiled, {} invalidated, {} linked; {} of {} cycles ({:.1f}%) ran as compiled code\n",
               counted(total_.compiled, "region"), total_.retired, total_.linked, total_.cycles, all_cycles,
               share_of(total_.cycles)));
  }
  if (options_.prints_statistics && total_.recordings > 0) {
    report::Console(stderr).write(format("Lanes: {}; {} inputs and {} of {} cycles ({:.1f}%) ran in lanes\n",
                                         counted(total_.recordings, "recording"), total_.lane_inputs,
                                         total_.lane_cycles, all_cycles, share_of(total_.lane_cycles)));
  }
  if (total_.recordings > 0 && options_.settings.jit.verifies) {
    report::Console(stderr).write(format("{} inputs in lanes verified\n", total_.verified_inputs));
  }
  if (options_.settings.jit.verifies) report::Console(stderr).write(format("{} regions verified\n", total_.verified));
}

}  // namespace test65::cli
