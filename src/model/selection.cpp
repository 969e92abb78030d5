#include "model/selection.h"

#include <algorithm>

#include "base/text.h"

namespace test65::model {
namespace {

bool contains_ignoring_case(std::span<const std::string> list, std::string_view wanted) {
  const auto lower = [](char c) { return to_lower(c); };
  return std::ranges::any_of(list,
                             [&](std::string_view item) { return std::ranges::equal(item, wanted, {}, lower, lower); });
}

bool share_any(std::span<const std::string> one, std::span<const std::string> other) {
  return std::ranges::any_of(one, [&](std::string_view item) { return contains_ignoring_case(other, item); });
}

}  // namespace

bool Selection::selects(std::string_view group, std::string_view id, std::span<const std::string> test_tags) const {
  if (is_everything()) return true;
  if (share_any(excluded_tags, test_tags) || (!tags.empty() && !share_any(tags, test_tags))) return false;
  const auto matches = [&](std::string_view name) {
    if (!ids.empty()) return contains_ignoring_case(ids, name);
    return globs.empty() || std::ranges::any_of(globs, [&](std::string_view glob) {
             return matches_glob(to_lower(glob), to_lower(name));
           });
  };
  const std::string whole = std::string(group).append(id);
  return (full_id.empty() || whole == full_id) && (matches(id) || matches(whole));
}

}  // namespace test65::model
