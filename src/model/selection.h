#pragma once

#include <span>
#include <string>
#include <vector>

namespace test65::model {

/// Which tests the user asked for. All matching ignores case.
struct Selection {
  /// If there are any, `globs` is ignored.
  std::vector<std::string> ids;
  std::vector<std::string> globs;
  std::vector<std::string> tags;
  std::vector<std::string> excluded_tags;

  bool is_everything() const { return ids.empty() && globs.empty() && tags.empty() && excluded_tags.empty(); }
  bool selects(std::string_view id, std::span<const std::string> test_tags) const;
};

}  // namespace test65::model
