#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/format.h"
#include "base/text.h"

namespace test65::report {

/// An ordered object copies its members as it grows, which is slow and can overflow the stack.
using ParsedJson = nlohmann::json;

/// A value in a file, which can say where it is if it is wrong. One that is absent is an empty list, or false.
class Field {
 public:
  Field(const ParsedJson& root, std::string file) : value_(&root), key_(std::move(file)) {}

  bool is_present() const { return value_ != nullptr; }

  Field operator[](const char* key) const {
    require(is_present() && value_->is_object(), "an object");
    const auto found = value_->find(key);
    return {found != value_->end() ? &*found : nullptr, this, format("{}{}", parent_ != nullptr ? "." : "", key)};
  }

  template <typename Take>
  void for_each(Take take) const {
    if (!is_present()) return;
    require(value_->is_array(), "a list");
    for (std::size_t at = 0; at < value_->size(); ++at) take(Field(&(*value_)[at], this, format("[{}]", at)));
  }

  std::string text() const {
    require(is_present() && value_->is_string(), "a string");
    return unescape_bytes(value_->get_ref<const std::string&>());
  }
  std::string text_if_any() const { return is_present() ? text() : ""; }

  std::uint64_t number(std::uint64_t least = 0, std::uint64_t most = UINT64_MAX) const {
    if (is_present() && value_->is_number_unsigned()) {
      if (const auto number = value_->get<std::uint64_t>(); number >= least && number <= most) return number;
    }
    fail(format("a whole number from {}{}", least, most < UINT64_MAX ? format(" to {}", most) : " up"));
  }

  double seconds() const {
    require(is_present() && value_->is_number(), "a number");
    return value_->get<double>();
  }

  bool flag() const {
    require(!is_present() || value_->is_boolean(), "true or false");
    return is_present() && value_->get<bool>();
  }

  std::size_t choice(std::span<const std::string_view> names) const {
    const auto found = std::ranges::find(names, text());
    if (found == names.end()) fail("one of " + join(std::vector<std::string>(names.begin(), names.end()), ", "));
    return static_cast<std::size_t>(found - names.begin());
  }

  void require(bool holds, std::string_view wanted) const {
    if (!holds) fail(wanted);
  }

 private:
  Field(const ParsedJson* value, const Field* parent, std::string key)
      : value_(value), parent_(parent), key_(std::move(key)) {}

  [[noreturn]] void fail(std::string_view wanted) const {
    std::string path;
    const Field* at = this;
    for (; at->parent_ != nullptr; at = at->parent_) path.insert(0, at->key_);
    throw FileError(
        format("`{}` is damaged: `{}` {} {}", at->key_, path, is_present() ? "must be" : "is missing; it is", wanted));
  }

  const ParsedJson* value_;
  const Field* parent_ = nullptr;
  /// For the root, the file.
  std::string key_;
};

}  // namespace test65::report
