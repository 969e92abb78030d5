#pragma once

#include "base/files.h"
#include "cli/parser.h"
#include "machine/engine.h"

namespace test65::cli {

constexpr Choices<cpu::Variant, 7> processors = {{{"6502", cpu::Variant::nmos},
                                                  {"6510", cpu::Variant::nmos},
                                                  {"2a03", cpu::Variant::ricoh_2a03},
                                                  {"65c02", cpu::Variant::wdc_65c02},
                                                  {"wdc65c02", cpu::Variant::wdc_65c02},
                                                  {"r65c02", cpu::Variant::rockwell_65c02},
                                                  {"65sc02", cpu::Variant::synertek_65sc02}}};

constexpr std::pair<std::int64_t, std::int64_t> any_address = {0, 0xFFFF};

/// The options of every command that runs code.
struct EngineOptions {
  machine::EngineSettings settings;
  std::string backend = "sim";
  bool prints_statistics = false;
  std::optional<Path> dump_folder{};
  std::optional<machine::EngineKind> kind{};

  void add_to(Parser& parser);
  /// Every command accepts --engine, even one that runs nothing.
  void add_engine_to(Parser& parser, const std::string& help);
  /// After parsing. Fails if they ask for what cannot run here.
  void settle(const Parser& parser);
};

}  // namespace test65::cli
