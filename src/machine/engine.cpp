#include "machine/engine.h"

#include <algorithm>

namespace test65::machine {

using cpu::Pause;

bool jit_is_available() { return jit::make_host(jit::Settings().cache_size) != nullptr; }

Engine::Engine(cpu::State& state, const EngineSettings& settings) : state_(state), settings_(settings) {
  if (settings.kind == EngineKind::jit) settings_.warm_up_cycles = settings_.hot_arrivals = 0;
}

Pause Engine::run(std::uint64_t limit) {
  if (settings_.kind == EngineKind::interpreter) return cpu::interpret(state_, limit);
  if (std::uint64_t& left = settings_.warm_up_cycles; left > 0) {
    const std::uint64_t start = state_.cycles;
    const Pause pause = cpu::interpret(state_, std::min(limit, start + left));
    left -= std::min(left, state_.cycles - start);
    if (pause != Pause::limit || state_.cycles > limit) return pause;
  }
  return run_hot(limit);
}

inline cpu::Heat& Engine::heat() {
  if (!heat_) {
    heat_ = std::make_unique<cpu::Heat>();
    heat_->threshold = settings_.hot_arrivals;
  }
  return *heat_;
}

bool Engine::start_jit() {
  if (!jit_) jit_ = jit::Jit::create(state_, heat(), settings_.jit);
  if (!jit_) settings_.kind = EngineKind::interpreter;
  return jit_ != nullptr;
}

Pause Engine::run_hot(std::uint64_t limit) {
  cpu::Heat& arrivals = heat();
  Pause pause = Pause::handover;
  while (pause == Pause::handover) {
    const bool is_hot = arrivals.arrive(state_.pc);
    if (jit::Jit::is_near(state_, limit) || (is_hot && !jit_ && !start_jit())) return cpu::interpret(state_, limit);
    pause = is_hot ? jit_->run(limit) : cpu::interpret(state_, limit, heat_.get());
  }
  return pause;
}

bool Engine::run_one() {
  const std::uint64_t start = state_.cycles;
  if (settings_.kind == EngineKind::jit && start_jit()) {
    jit_->run_one();
  } else {
    cpu::interpret(state_, start);
  }
  return state_.cycles != start;
}

}  // namespace test65::machine
