#include "formats/json/scope.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"

namespace test65::formats::json {
namespace {

using Kind = Node::Kind;

std::string shown(const Node& node) {
  if (node.kind == Kind::object) return "an object";
  if (node.kind == Kind::array) return "a list";
  return format("`{}`", node.span.text().substr(0, 60));
}

std::string near_or_all(std::string_view typed, Names known, std::string_view what) {
  if (std::string near = suggest(typed, known); !near.empty()) return near;
  return format("the {} here are {}", what, join(std::vector<std::string>(known.begin(), known.end()), ", "));
}

bool is_reference(const Node& node) { return node.kind == Kind::string && node.text.starts_with('@'); }

}  // namespace

void Scope::fail(const Node& node, std::string message, std::string help) const {
  const std::string path = node.path();
  diagnostics_.add({Trouble::input, node.span, std::move(message), path.empty() ? "" : "at " + path, std::move(help)});
  throw BadInput();
}

void Scope::fail_at_key(const Node& node, std::string message, std::string help) const {
  diagnostics_.add({Trouble::input, node.key_span(), std::move(message), "at " + node.path(), std::move(help)});
  throw BadInput();
}

Scope::Entered::Entered(Scope& scope, const Node& node, const Node& reference) : scope_(scope) {
  if (std::ranges::count(scope.open_, &node) > 0)
    scope.fail(reference, format("{} is defined in terms of itself", shown(reference)));
  if (scope.open_.size() == max_nesting)
    scope.fail(reference, format("this is nested deeper than the limit of {} levels", max_nesting));
  scope.open_.push_back(&node);
}

void Scope::fill(Table& table, const Node* object) {
  if (object == nullptr) return;
  for (const Node& definition : check_kind(*object, Kind::object, "an object"))
    table.emplace(definition.key, &definition);
}

void Scope::define(const Node& definitions) {
  object(definitions, names("primitives", "templates"));
  if (const Node* primitives = definitions.find("primitives")) {
    const Node* values = object(*primitives, names("value")).find("value");
    fill(primitives_, values);
    std::unordered_map<const Node*, bool> checked;
    if (values != nullptr) check_cycles(*values, checked);
  }
  if (const Node* templates = definitions.find("templates")) {
    const Node& kinds = object(*templates, names("setup", "expected"));
    fill(templates_[static_cast<std::size_t>(TemplateKind::setup)], kinds.find("setup"));
    fill(templates_[static_cast<std::size_t>(TemplateKind::expected)], kinds.find("expected"));
  }
}

void Scope::check_cycles(const Node& node, std::unordered_map<const Node*, bool>& checked) {
  if (const Node* primitive = primitive_named_by(node); primitive != nullptr && !checked[primitive]) {
    const Entered entered(*this, *primitive, node);
    check_cycles(*primitive, checked);
    checked[primitive] = true;
  }
  for (const Node& part : node) {
    if (part.key != "template") check_cycles(part, checked);
  }
}

const Node* Scope::primitive_named_by(const Node& node) const {
  const auto found = is_reference(node) ? primitives_.find(node.text.substr(1)) : primitives_.end();
  return found == primitives_.end() ? nullptr : found->second;
}

void Scope::fail_undefined(const Node& name, const Table& table, std::string_view what) const {
  std::vector<std::string> known;
  for (const auto& [key, definition] : table) known.push_back(format("@{}", key));
  std::ranges::sort(known);
  fail(name, format("there is no {} `{}`", what, name.text),
       suggest(name.text, std::vector<std::string_view>(known.begin(), known.end())));
}

const Node& Scope::find_template(const Node& name, TemplateKind kind) const {
  const Table& table = templates_[static_cast<std::size_t>(kind)];
  check_kind(name, Kind::string, "a template's name");
  const auto found = is_reference(name) ? table.find(name.text.substr(1)) : table.end();
  if (found == table.end())
    fail_undefined(name, table, kind == TemplateKind::setup ? "setup template" : "expected template");
  return *found->second;
}

const Node& Scope::label(const Node& node) {
  for (const Node* resolved = &node;;) {
    if (++expanded_ > max_expanded_values) {
      fail(node, format("with its definitions put in, this test passes the limit of {}",
                        counted(max_expanded_values, "value")));
    }
    const Node* primitive = primitive_named_by(*resolved);
    if (primitive == nullptr) return *resolved;
    resolved = primitive;
  }
}

const Node& Scope::resolve(const Node& node) {
  const Node& resolved = label(node);
  if (is_reference(resolved)) fail_undefined(resolved, primitives_, "primitive");
  return resolved;
}

const Node& Scope::check_kind(const Node& node, Kind kind, std::string_view what) const {
  if (node.kind != kind) fail(node, format("expected {}, found {}", what, shown(node)));
  return node;
}

void Scope::check_keys(const Node& object, Names keys) const {
  for (const Node& member : object) {
    if (std::ranges::find(keys, member.key) != keys.end() || (member.key == "$schema" && object.parent == nullptr))
      continue;
    fail_at_key(member, format("unknown key `{}`", member.key), near_or_all(member.key, keys, "keys"));
  }
}

const Node& Scope::object(const Node& node) { return check_kind(resolve(node), Kind::object, "an object"); }

const Node& Scope::object(const Node& node, Names keys) {
  const Node& resolved = object(node);
  check_keys(resolved, keys);
  return resolved;
}

const Node& Scope::array(const Node& node) { return check_kind(resolve(node), Kind::array, "a list"); }
bool Scope::boolean(const Node& node) { return check_kind(resolve(node), Kind::boolean, "true or false").number != 0; }
std::string_view Scope::string(const Node& node) { return check_kind(resolve(node), Kind::string, "a string").text; }

std::int64_t Scope::number(const Node& node) {
  const Node& resolved = resolve(node);
  if (resolved.kind == Kind::integer) return resolved.number;
  if (resolved.text.starts_with('$') || resolved.text.starts_with('%')) {
    if (const auto value = parse_digits(resolved.text.substr(1), resolved.text[0] == '$' ? 16 : 2)) return *value;
  }
  fail(resolved, format("expected a number, found {}", shown(resolved)),
       R"(a number is a whole one such as 31, "$1F" or "%101")");
}

std::int64_t Scope::number(const Node& node, std::int64_t least, std::int64_t greatest, std::string_view what) {
  const std::int64_t value = number(node);
  if (value < least || value > greatest) fail(node, format("{} is not {}", hex_and_decimal(value), what));
  return value;
}

std::size_t Scope::choice(const Node& node, Names names) {
  const std::string_view text = string(node);
  const auto found = std::ranges::find(names, text);
  if (found == names.end()) fail(node, format("unknown name `{}`", text), near_or_all(text, names, "names"));
  return static_cast<std::size_t>(found - names.begin());
}

const Node& Scope::required(const Node& object, std::string_view key) const {
  const Node* member = object.find(key);
  if (member == nullptr) fail(object, format("the key `{}` is missing", key));
  return *member;
}

}  // namespace test65::formats::json
