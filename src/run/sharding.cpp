#include "run/sharding.h"

#include <map>

#include "run/race.h"

namespace test65::run {
namespace {

/// A race search and a list of unnamed I/O each need all of a sweep's inputs in one place.
bool can_split_by_input(const model::Test& test) {
  const auto is_sweep = [](const model::Statement& statement) {
    return std::holds_alternative<model::Sweep>(statement.action);
  };
  return std::ranges::any_of(test.body, is_sweep) && racing_call(test) == nullptr &&
         test.machine->rules.listed_io.empty();
}

}  // namespace

void number_tests(model::Plan& plan) {
  std::map<std::array<std::string_view, 4>, std::size_t> times_seen;
  std::size_t number = 0;
  for (model::Suite& suite : plan.suites) {
    for (model::Test& test : suite.tests) {
      test.number = number++;
      test.ordinal += times_seen[{suite.path, suite.name, test.group, test.id}]++;
    }
  }
}

void keep_shard(model::Plan& plan, model::Shard shard, bool shared_state) {
  std::size_t dealt = 0;
  const auto is_next_ours = [&] { return dealt++ % shard.count + 1 == shard.index; };
  for (model::Suite& suite : plan.suites) {
    const bool is_one_unit = shared_state && suite.can_share_state && !suite.tests.empty();
    const bool is_suite_ours = is_one_unit && is_next_ours();
    std::vector<model::Test> kept;
    for (model::Test& test : suite.tests) {
      if (!is_one_unit && can_split_by_input(test)) test.shard = shard;
      if (is_one_unit ? is_suite_ours : !test.shard.is_whole() || is_next_ours()) kept.push_back(std::move(test));
    }
    suite.left_out += suite.tests.size() - kept.size();
    suite.tests = std::move(kept);
  }
}

}  // namespace test65::run
