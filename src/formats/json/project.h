#pragma once

#include <set>

#include "formats/json/scope.h"
#include "formats/reading.h"

namespace test65::formats::json {

/// Reads JSON files, which are scenarios or projects of them.
class Projects {
 public:
  explicit Projects(Reading& reading) : reading_(reading) {}

  /// To be called for every file before any is read, since a scenario that a project names runs only through it.
  void note_named_scenarios(const SourceFile& file);

  void read(const SourceFile& file);

 private:
  std::optional<std::size_t> read_project(const Node& root);
  std::optional<std::size_t> read_named_scenario(const Node& name, const Node* config, Scope& scope);
  void check_has_tests(const Node& root, std::optional<std::size_t> count);

  Reading& reading_;
  std::set<std::string> named_;
};

}  // namespace test65::formats::json
