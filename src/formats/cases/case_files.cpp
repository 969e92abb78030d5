#include "formats/cases/case_files.h"

#include <algorithm>

#include "base/format.h"
#include "base/text.h"
#include "formats/json/scope.h"

namespace test65::formats::cases {
namespace {

using json::names;
using json::Node;
using json::Scope;
using model::Write;

constexpr std::string_view focus_name = "focus.json";

std::uint8_t byte(const Node& node, Scope& scope) {
  return static_cast<std::uint8_t>(scope.number(node, 0, 0xFF, "a byte"));
}
std::uint16_t address(const Node& node, Scope& scope) {
  return static_cast<std::uint16_t>(scope.number(node, 0, 0xFFFF, "an address"));
}

std::string text_at(const Node& entry, std::string_view key, Scope& scope) {
  const Node& node = scope.required(entry, key);
  return std::string(node.kind == Node::Kind::string ? node.text : scope.string(node));
}

/// `[address, value]` or, with `kind`, `[address, value, kind]`.
Write access(const Node& node, Scope& scope, const Node** kind = nullptr) {
  const Node* first = scope.array(node).first;
  const Node* second = first != nullptr ? first->next : nullptr;
  if (second == nullptr || (second->next != nullptr) != (kind != nullptr) ||
      (kind != nullptr && second->next->next != nullptr)) {
    scope.fail(node, kind != nullptr ? R"(expected [address, value, "read" or "write"])" : "expected [address, value]");
  }
  if (kind != nullptr) *kind = second->next;
  return {address(*first, scope), byte(*second, scope)};
}

model::ProcessorState read_state(const Node& node, Scope& scope) {
  const Node& object = scope.object(node, names("pc", "s", "a", "x", "y", "p", "ram"));
  const auto byte_at = [&](std::string_view key) { return byte(scope.required(object, key), scope); };
  model::ProcessorState state{address(scope.required(object, "pc"), scope),
                              byte_at("s"),
                              byte_at("a"),
                              byte_at("x"),
                              byte_at("y"),
                              byte_at("p")};
  for (const Node& element : scope.array(scope.required(object, "ram"))) {
    const Write cell = access(element, scope);
    if (state.ram.insert(cell).first->second != cell.second)
      scope.fail(element, format("{} is given two values", hex_address(cell.first)));
  }
  return state;
}

/// A count, or an entry for each clock. Those also give the writes.
std::uint64_t read_cycles(const Node& node, Scope& scope, std::optional<std::vector<Write>>& writes) {
  if (node.kind != Node::Kind::array)
    return static_cast<std::uint64_t>(scope.number(node, 0, INT64_MAX, "a count of cycles"));
  writes.emplace();
  std::uint64_t count = 0;
  bool last_was_write = false;
  for (const Node& clock : node) {
    const Node* kind = nullptr;
    const Write seen = access(clock, scope, &kind);
    const bool is_write = scope.choice(*kind, names("read", "write")) == 1;
    // Only a read-modify-write writes one address on two clocks in a row, and the first is a dummy.
    if (is_write && last_was_write && writes->back().first == seen.first) writes->pop_back();
    if (is_write) writes->push_back(seen);
    last_was_write = is_write;
    ++count;
  }
  return count;
}

void read_writes(const Node& entry, Scope& scope, std::optional<std::vector<Write>>& writes) {
  const Node* list = entry.find("writes");
  if (list == nullptr) return;
  if (writes) scope.fail_at_key(*list, "`writes` cannot stand beside a list of cycles, which has them");
  writes.emplace();
  for (const Node& element : scope.array(*list)) writes->push_back(access(element, scope));
}

model::RecordedCase read_case(const Node& node, Scope& scope) {
  const Node& entry = scope.object(node, names("name", "initial", "final", "cycles", "steps", "writes", "file"));
  model::RecordedCase recorded{text_at(entry, "name", scope), read_state(scope.required(entry, "initial"), scope)};
  if (const Node* steps = entry.find("steps")) {
    recorded.steps = static_cast<std::uint32_t>(
        scope.number(*steps, 1, model::max_case_steps, "a number of steps, from 1 to 1,000,000"));
  }
  if (const Node& last = scope.required(entry, "final"); last.kind != Node::Kind::null) {
    model::Answer& answer = recorded.answer.emplace(model::Answer{read_state(last, scope)});
    answer.cycles = read_cycles(scope.required(entry, "cycles"), scope, answer.writes);
    read_writes(entry, scope, answer.writes);
  }
  return recorded;
}

/// An entry of a list may hold notes of any name, but a mistyped key would quietly allow anything.
model::CaseId read_id(const Node& node, Scope& scope) {
  constexpr auto keys = names("file", "name", "final", "cycles", "writes");
  const Node& entry = scope.object(node);
  for (const Node& member : entry) {
    const std::string near =
        std::ranges::count(keys, member.key) > 0 ? "" : suggest(member.key, std::span(keys).subspan(2));
    if (!near.empty()) scope.fail_at_key(member, format("unknown key `{}`", member.key), near);
  }
  return {Path(text_at(entry, "file", scope)).filename().string(), text_at(entry, "name", scope)};
}

bool is_result_file(std::string_view name) {
  return name.starts_with("OKs") || name.starts_with("ERRORS") || name.starts_with("BETTERs");
}

}  // namespace

template <typename Use>
void CaseReader::for_each_entry(const Path& path, Use use) {
  const std::size_t errors = diagnostics_.attempts();
  sources_.push_back(std::make_unique<SourceFile>(path.string(), read_text(path)));
  if (const std::optional<json::Document> document = json::parse(*sources_.back(), diagnostics_)) {
    Scope scope(diagnostics_);
    try {
      for (const Node& entry : scope.array(document->root())) {
        scope.begin_test();
        use(entry, scope);
      }
    } catch (const json::BadInput&) {
      // It has been reported. A program wrote the file, so the other entries would only repeat it.
    }
  }
  if (diagnostics_.attempts() == errors) sources_.pop_back();
}

void CaseReader::read_allowances(const Path& file, CaseFolder& folder) {
  for_each_entry(file, [&](const Node& entry, Scope& scope) {
    model::Allowance& allowance =
        folder.allowed.try_emplace(read_id(entry, scope), model::Allowance{file.string()}).first->second;
    if (const Node* last = entry.find("final"); last != nullptr && last->kind != Node::Kind::null)
      allowance.state = read_state(*last, scope);
    if (const Node* cycles = entry.find("cycles")) allowance.cycles = read_cycles(*cycles, scope, allowance.writes);
    read_writes(entry, scope, allowance.writes);
  });
}

CaseFolder CaseReader::find(const Path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(path, ignored)) return {{path}};
  CaseFolder folder;
  for (const Path& file : std::set<Path>(std::filesystem::directory_iterator(path), {})) {
    const std::string name = file.filename().string();
    if (!name.ends_with(".json") || name.starts_with('.') || is_result_file(name)) continue;
    if (name.starts_with("ALLOWED")) {
      read_allowances(file, folder);
    } else if (name == focus_name) {
      folder.focus_file = file;
      for_each_entry(file, [&](const Node& entry, Scope& scope) { folder.focus.insert(read_id(entry, scope)); });
    } else {
      folder.files.push_back(file);
    }
  }
  if (folder.files.empty())
    diagnostics_.add({.message = format("the folder `{}` has no *.json files of cases", path.string())});
  return folder;
}

std::vector<model::RecordedCase> CaseReader::read_cases(const Path& file) {
  std::vector<model::RecordedCase> cases;
  for_each_entry(file, [&](const Node& entry, Scope& scope) { cases.push_back(read_case(entry, scope)); });
  return cases;
}

}  // namespace test65::formats::cases
