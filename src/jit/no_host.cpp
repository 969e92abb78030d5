#include "jit/host.h"

namespace test65::jit {

std::unique_ptr<Host> make_host(std::size_t /*cache_size*/) { return nullptr; }

}  // namespace test65::jit
