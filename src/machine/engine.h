#pragma once

// Chooses between the interpreter and compiled code as a program runs.

#include <memory>

#include "jit/jit.h"

namespace test65::machine {

enum class EngineKind { automatic, interpreter, jit };

struct EngineSettings {
  EngineKind kind = EngineKind::automatic;
  /// A machine's first cycles are only interpreted, so that short runs never pay for starting the JIT.
  std::uint64_t warm_up_cycles = 200'000;
  /// Compiling an instruction costs about as much as interpreting it this often.
  std::uint16_t hot_arrivals = 400;
  jit::Settings jit{};
};

/// Whether generated code can run on this system.
bool jit_is_available();

class Engine {
 public:
  Engine(cpu::State& state, const EngineSettings& settings);

  /// Never returns Pause::handover.
  cpu::Pause run(std::uint64_t limit);

  /// False if the next instruction needs `step`.
  bool run_one();

  /// Null until something is compiled.
  jit::Jit* jit() const { return jit_.get(); }

 private:
  bool start_jit();
  cpu::Heat& heat();
  cpu::Pause run_hot(std::uint64_t limit);

  cpu::State& state_;
  EngineSettings settings_;
  std::unique_ptr<cpu::Heat> heat_;
  std::unique_ptr<jit::Jit> jit_;
};

}  // namespace test65::machine
