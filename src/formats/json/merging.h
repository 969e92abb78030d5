#pragma once

// How a test and its templates combine: left to right, and the test's own keys last.

#include <map>

#include "base/format.h"
#include "formats/json/scope.h"

namespace test65::formats::json {

/// The name of the template that the test lists and a key came through; empty for the test's own keys.
using Via = std::string_view;

/// One thing that a test or template sets.
template <typename Value>
struct Setting {
  Value value;
  const Node* node;
  Via via;
};

/// A later template wins. Users expect the test to win over a template and the format's first tool lets the template
/// win, so for them to differ is a mistake.
template <typename Value>
void replace(Scope& scope, Setting<Value>& earlier, Setting<Value> later) {
  if (later.via.empty() && !earlier.via.empty() && !(earlier.value == later.value)) {
    scope.fail(*later.node, format("the test and its template `{}` set this differently", earlier.via),
               format("the template sets it at {}; keep one of the two", earlier.node->span.place()));
  }
  earlier = std::move(later);
}

template <typename Key, typename Value>
void merge(Scope& scope, std::map<Key, Setting<Value>>& settings, const Key& key, Setting<Value> later) {
  if (const auto [entry, is_new] = settings.try_emplace(key, later); !is_new)
    replace(scope, entry->second, std::move(later));
}

template <typename Value>
void merge(Scope& scope, std::optional<Setting<Value>>& setting, Setting<Value> later) {
  if (setting) {
    replace(scope, *setting, std::move(later));
  } else {
    setting = std::move(later);
  }
}

/// Calls `read` with each template of an object, theirs first, and then with the object itself.
template <typename Read>
void read_with_templates(Scope& scope, const Node& node, Scope::TemplateKind kind, Names keys, Via via, Read read) {
  const Node& object = scope.object(node, keys);
  scope.for_each_template(object, kind, [&](const Node& listed, std::string_view name) {
    read_with_templates(scope, listed, kind, keys, via.empty() ? name : via, read);
  });
  read(object, via);
}

}  // namespace test65::formats::json
