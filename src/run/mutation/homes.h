#pragma once

// Finds where a machine keeps a program's code, which is not where it runs if the program copies it.

#include "insight/code_map.h"
#include "insight/parts.h"
#include "model/patch.h"

namespace test65::run {

class HomeFinder {
 public:
  HomeFinder(const model::MachineSetup& setup, std::span<const insight::Part> parts);

  /// Patches without bytes. There are none for a system's ROM, or for code that the machine does not load.
  std::vector<model::Patch> homes_of(const insight::MappedInstruction& instruction) const;
  const std::string& path_of(const model::Patch& home) const;

 private:
  std::vector<model::Patch> copies_of(const insight::Part& part) const;
  bool is_in_segment(insight::Location location) const;

  const model::MachineSetup& setup_;
  std::span<const insight::Part> parts_;
  /// For each part, where its first byte is kept apart from where it runs.
  std::vector<std::vector<model::Patch>> copies_;
};

}  // namespace test65::run
