#pragma once

// A JSON file as a tree that knows where each key and value was written.

#include <deque>
#include <optional>

#include "base/diagnostic.h"

namespace test65::formats::json {

constexpr std::size_t max_nesting = 200;

struct Node {
  /// A fraction is any number that is not a 64-bit integer.
  enum class Kind : std::uint8_t { null, boolean, integer, fraction, string, array, object };

  class Iterator {
   public:
    explicit Iterator(const Node* node) : node_(node) {}
    const Node& operator*() const { return *node_; }
    void operator++() { node_ = node_->next; }
    bool operator==(const Iterator&) const = default;

   private:
    const Node* node_;
  };

  /// The members or elements, without any `$comment`.
  Iterator begin() const { return Iterator(first); }
  static Iterator end() { return Iterator(nullptr); }

  /// Null unless this is an object with that key.
  const Node* find(std::string_view wanted) const;

  Span key_span() const { return {span.file, key_begin, key_end}; }
  /// With its key, if it has one.
  Span whole_span() const { return key_end != 0 ? key_span().through(span) : span; }

  /// `testCases."a b".expected.memory[0]`; empty for the root.
  std::string path() const;

  Kind kind = Kind::null;
  std::uint32_t key_begin = 0;
  std::uint32_t key_end = 0;
  Span span{};
  std::string_view key{};
  std::string_view text{};
  std::int64_t number = 0;
  const Node* parent = nullptr;
  const Node* first = nullptr;
  const Node* next = nullptr;
};

struct Document {
  const Node& root() const { return nodes.front(); }

  std::deque<Node> nodes;
  /// Those that differ from how they are written.
  std::deque<std::string> strings;
};

/// Absent, and reported, if the file is not JSON or has a key twice in one object.
std::optional<Document> parse(const SourceFile& file, Diagnostics& diagnostics);

}  // namespace test65::formats::json
