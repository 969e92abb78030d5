#pragma once

#include "formats/json/values.h"

namespace test65::formats::json {

/// Each is null unless it is set.
struct Config {
  const Node* debug_file = nullptr;
  const Node* cycle_limit = nullptr;
  const Node* features = nullptr;
  const Node* ignored = nullptr;
  const Node* authorized = nullptr;

  /// Lays a `config` object over this one, as a JSON merge patch.
  void patch(const Node& node, Scope& scope);

  std::optional<std::uint64_t> read_cycle_limit(Scope& scope) const;

  /// The read-only segments that `ignoreList` names.
  std::set<std::uint32_t> hidden_segments(Scope& scope, const program::SymbolFile& file) const;

  /// Says where the machine looks for each kind of violation.
  void add_checks(ValueReader& values, const program::SymbolFile& file, const LoadedProgram& loaded,
                  model::Rules& rules) const;
};

}  // namespace test65::formats::json
