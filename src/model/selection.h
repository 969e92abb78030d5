#pragma once

#include <span>
#include <string>
#include <vector>

namespace test65::model {

/// Which tests the user asked for. An id or glob may match a test's own id or its full one, ignoring case.
struct Selection {
  /// If there are any, `globs` is ignored.
  std::vector<std::string> ids;
  std::vector<std::string> globs;
  std::vector<std::string> tags;
  std::vector<std::string> excluded_tags;
  /// Unless empty, the full id must be exactly this.
  std::string full_id;

  bool is_everything() const {
    return ids.empty() && globs.empty() && tags.empty() && excluded_tags.empty() && full_id.empty();
  }
  bool selects(std::string_view group, std::string_view id, std::span<const std::string> test_tags = {}) const;
};

}  // namespace test65::model
