#include "cli/engine_options.h"

#include "base/format.h"
#include "base/text.h"

namespace test65::cli {
namespace {

using machine::EngineKind;

constexpr Choices<EngineKind, 3> engines = {
    {{"auto", EngineKind::automatic}, {"interp", EngineKind::interpreter}, {"jit", EngineKind::jit}}};

}  // namespace

void EngineOptions::add_to(Parser& parser) {
  parser.choice("--engine", settings.kind, engines, "How code runs");
  parser.text("--backend", "NAME", backend, "Where it runs: sim");
}

void EngineOptions::check(const Parser& parser) const {
  if (to_lower(backend) != "sim")
    parser.fail(format("test65 has no `{}` back end", backend), "the only one is `sim`, the built-in machine");
  if (settings.kind == EngineKind::jit && !machine::jit_is_available()) {
    parser.fail("`--engine jit` cannot be used: this build has no JIT, or the system refuses executable memory",
                "without the option, test65 interprets");
  }
}

}  // namespace test65::cli
