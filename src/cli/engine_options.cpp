#include "cli/engine_options.h"

#include "base/format.h"
#include "base/text.h"

namespace test65::cli {
namespace {

using machine::EngineKind;

constexpr Choices<EngineKind, 3> engines = {
    {{"auto", EngineKind::automatic}, {"interp", EngineKind::interpreter}, {"jit", EngineKind::jit}}};

}  // namespace

void EngineOptions::add_engine_to(Parser& parser, const std::string& help) {
  parser.choice("--engine", kind, engines, help);
}

void EngineOptions::add_to(Parser& parser) {
  add_engine_to(parser, "How code runs");
  parser.text("--backend", "NAME", backend, "Where it runs: sim");
  parser.flag("--jit-verify", settings.jit.verifies, "Check each run of compiled code against the interpreter");
  parser.flag("--jit-stats", prints_statistics, "Print how much was compiled");
  parser.text("--jit-dump", "FOLDER", dump_folder, "Write each compiled region to a file");
}

void EngineOptions::settle(const Parser& parser) {
  // Otherwise a short run would have nothing to verify or dump.
  settings.kind = kind.value_or(settings.jit.verifies || dump_folder ? EngineKind::jit : EngineKind::automatic);
  settings.uses_lanes = kind.value_or(EngineKind::automatic) == EngineKind::automatic;
  if (to_lower(backend) != "sim")
    parser.fail(format("test65 has no `{}` back end", backend), "the only one is `sim`, the built-in machine");
  if (settings.kind == EngineKind::jit && !machine::jit_is_available()) {
    parser.fail("nothing can be compiled: this build has no JIT, or the system refuses executable memory",
                "without the JIT's options, test65 interprets");
  }
}

}  // namespace test65::cli
