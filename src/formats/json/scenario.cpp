#include "formats/json/scenario.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "formats/json/target.h"

namespace test65::formats::json {
namespace {

constexpr auto test_keys = names("setup", "expected", "skip");

/// Groups that primitives repeat can multiply without the file growing.
constexpr std::size_t max_tests = 1'000'000;

class ScenarioReader {
 public:
  ScenarioReader(const Node& node, const std::string& path, Reading& reading)
      : node_(node), reading_(reading), scope_(reading.diagnostics), suite_{node.span.file->path(), path} {}

  std::size_t run(const Node* project_config) {
    const Node& scenario = scope_.object(node_, names("target", "testCases", "definitions", "config"));
    if (project_config != nullptr) config_.patch(*project_config, scope_);
    if (const Node* definitions = scenario.find("definitions")) scope_.define(*definitions);
    if (const Node* config = scenario.find("config")) config_.patch(*config, scope_);
    target_node_ = &scope_.required(scenario, "target");
    read_group(scope_.required(scenario, "testCases"), "");
    const std::size_t count = suite_.tests.size() + suite_.left_out;
    reading_.plan.suites.push_back(std::move(suite_));
    return count;
  }

 private:
  /// An id may happen to end in `/`. It is a test if it holds a `setup` or `expected` that is not a test itself.
  bool is_group(const Node& member) {
    if (!member.key.ends_with('/')) return false;
    const Node& object = scope_.object(member);
    return std::ranges::none_of(names("setup", "expected"), [&](std::string_view key) {
      const Node* inner = object.find(key);
      return inner != nullptr && std::ranges::none_of(test_keys, [&](std::string_view own) {
               return scope_.resolve(*inner).find(own) != nullptr;
             });
    });
  }

  void read_group(const Node& node, const std::string& prefix) {
    const Node& group = scope_.object(node);
    const Scope::Entered entered(scope_, group, node);
    std::vector<const Node*> members;
    for (const Node& member : group) members.push_back(&member);
    if (reading_.options.sorts_ids) std::ranges::sort(members, {}, &Node::key);
    for (const Node* member : members) {
      if (++visited_ > max_tests)
        scope_.fail(node_, format("this scenario passes the limit of {}", counted(max_tests, "test")));
      if (reading_.diagnostics.is_full()) throw BadInput();
      scope_.begin_test();
      if (is_group(*member)) {
        read_group(*member, prefix + std::string(member->key));
      } else if (reading_.options.selection.selects(prefix, member->key)) {
        read_test(*member, prefix);
      } else {
        ++suite_.left_out;
      }
    }
  }

  void read_test(const Node& member, const std::string& prefix) {
    model::Test& test = suite_.tests.emplace_back(model::Test{std::string(member.key), "", member.key_span(), prefix});
    try {
      const Node* skip = scope_.object(member).find("skip");
      test.skip = skip != nullptr && scope_.boolean(*skip);
      if (test.skip || reading_.options.names_only) return;
      const Node& object = scope_.object(member, test_keys);
      if (std::exchange(target_node_is_unread_, false)) target_.emplace(*target_node_, config_, scope_, reading_);
      if (target_) target_->fill_in(test, object);
    } catch (const BadInput&) {
      // It has been reported, and the next test may have other mistakes.
    }
  }

  const Node& node_;
  Reading& reading_;
  Scope scope_;
  model::Suite suite_;
  Config config_;
  const Node* target_node_ = nullptr;
  bool target_node_is_unread_ = true;
  /// Absent until a test needs it, and if it has a mistake.
  std::optional<Target> target_;
  std::size_t visited_ = 0;
};

}  // namespace

std::optional<std::size_t> read_scenario(const Node& node, const std::string& path, const Node* config,
                                         Reading& reading) {
  try {
    return ScenarioReader(node, path, reading).run(config);
  } catch (const BadInput&) {
    return std::nullopt;
  }
}

}  // namespace test65::formats::json
