#include "cli/signals.h"

#include <csignal>
#include <cstdio>

namespace test65::cli {
namespace {

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): a handler can reach nothing else.
constinit run::Cancellation cancellation;
constinit std::atomic<int> caught = 0;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

void on_signal(int number) {
  // Not for SIGTERM, which `timeout` sends twice.
  if (number == SIGINT) std::signal(SIGINT, SIG_DFL);
  caught = number;
  cancellation.interrupt();
}

}  // namespace

run::Cancellation& catch_signals() {
  for (const int number : {SIGINT, SIGTERM}) {
    // A shell has its background jobs ignore Ctrl-C.
    if (std::signal(number, on_signal) == SIG_IGN) std::signal(number, SIG_IGN);
  }
  return cancellation;
}

void pass_on_signal() {
  if (caught == 0) return;
  std::fflush(stdout);
  std::signal(caught, SIG_DFL);
  std::raise(caught);
}

}  // namespace test65::cli
