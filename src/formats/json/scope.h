#pragma once

// Looks at one scenario's JSON: puts in its primitives, and checks types and keys on the way. Each method reports a
// mistake and throws BadInput.

#include <array>
#include <span>
#include <unordered_map>

#include "formats/json/document.h"

namespace test65::formats::json {

/// Thrown once a mistake is reported. Reading goes on at the next test.
struct BadInput {};

using Names = std::span<const std::string_view>;

/// How many values one test may come to, with its primitives and templates put in.
constexpr std::size_t max_expanded_values = 2'000'000;

class Scope {
 public:
  enum class TemplateKind : std::uint8_t { setup, expected };

  explicit Scope(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  void define(const Node& definitions);
  void begin_test() { expanded_ = 0; }

  /// The primitive that it names, or else itself. These five do the same before they check.
  const Node& resolve(const Node& node);
  const Node& object(const Node& node);
  const Node& object(const Node& node, Names keys);
  const Node& array(const Node& node);
  bool boolean(const Node& node);
  std::string_view string(const Node& node);

  /// A JSON integer, "$1F" or "%101".
  std::int64_t number(const Node& node);
  std::int64_t number(const Node& node, std::int64_t least, std::int64_t greatest, std::string_view what);

  /// An unknown "@name" stays as it is: a cheap local.
  const Node& label(const Node& node);

  /// Which of the names the string is.
  std::size_t choice(const Node& node, Names names);

  const Node& required(const Node& object, std::string_view key) const;

  /// Calls `use` with each template that an object lists, and its name.
  template <typename Use>
  void for_each_template(const Node& object, TemplateKind kind, Use use) {
    const Node* list = object.find("template");
    if (list == nullptr) return;
    check_kind(*list, Node::Kind::array, "a list");
    for (const Node& name : *list) {
      const Entered entered(*this, find_template(name, kind), name);
      use(*open_.back(), name.text);
    }
  }

  /// Marks a value as being read, until the end of a block. To come back to it, or to go too deep, is a mistake.
  class Entered {
   public:
    Entered(Scope& scope, const Node& node, const Node& reference);
    Entered(const Entered&) = delete;
    Entered& operator=(const Entered&) = delete;
    ~Entered() { scope_.open_.pop_back(); }

   private:
    Scope& scope_;
  };

  [[noreturn]] void fail(const Node& node, std::string message, std::string help = "") const;
  [[noreturn]] void fail_at_key(const Node& node, std::string message, std::string help = "") const;

 private:
  using Table = std::unordered_map<std::string_view, const Node*>;

  void fill(Table& table, const Node* object);
  void check_cycles(const Node& node, std::unordered_map<const Node*, bool>& checked);
  const Node* primitive_named_by(const Node& node) const;
  const Node& find_template(const Node& name, TemplateKind kind) const;
  [[noreturn]] void fail_undefined(const Node& name, const Table& table, std::string_view what) const;
  const Node& check_kind(const Node& node, Node::Kind kind, std::string_view what) const;
  void check_keys(const Node& object, Names keys) const;

  Diagnostics& diagnostics_;
  Table primitives_;
  std::array<Table, 2> templates_;
  std::vector<const Node*> open_;
  std::size_t expanded_ = 0;
};

/// For a list of keys or choices.
template <typename... Texts>
constexpr std::array<std::string_view, sizeof...(Texts)> names(Texts... texts) {
  return {texts...};
}

}  // namespace test65::formats::json
