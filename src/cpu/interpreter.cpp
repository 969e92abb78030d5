#include "cpu/threaded_loop.h"

namespace test65::cpu {

template Pause interpret_family<Family::nmos>(State&, std::uint64_t, Heat*);

Pause interpret(State& state, std::uint64_t limit, Heat* heat) {
  return is_cmos(state.variant) ? interpret_family<Family::cmos>(state, limit, heat)
                                : interpret_family<Family::nmos>(state, limit, heat);
}

}  // namespace test65::cpu
