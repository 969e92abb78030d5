#include "cpu/threaded_loop.h"

namespace test65::cpu {

template Pause interpret_family<Family::cmos>(State&, std::uint64_t, Heat*);

}  // namespace test65::cpu
