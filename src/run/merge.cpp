#include "run/merge.h"

#include <utility>

#include "base/diagnostic.h"
#include "base/format.h"
#include "base/text.h"
#include "run/ordered_results.h"

namespace test65::run {
namespace {

using model::StoredRun;
using model::TestResult;

constexpr std::size_t max_listed_shards = 10;

[[noreturn]] void refuse(std::string message, std::string help) {
  throw Diagnostic{.message = std::move(message), .help = std::move(help)};
}

/// Empty if they are of one run.
std::string difference(const model::RunIdentity& one, const model::RunIdentity& other) {
  if (one.test65_version != other.test65_version)
    return format("they were written by test65 {} and {}", one.test65_version, other.test65_version);
  if (one.shard.count != other.shard.count)
    return format("one run has {} and the other {}", counted(one.shard.count, "shard"), other.shard.count);
  if (one.fingerprints.test_files != other.fingerprints.test_files) return "the test files differ";
  if (one.fingerprints.selection != other.fingerprints.selection || one.test_count != other.test_count)
    return "other tests were selected, or their files were named by other paths";
  if (one.fingerprints.options != other.fingerprints.options) return "options that can change a result differ";
  if (one.fingerprints.programs != other.fingerprints.programs) return "the programs or their symbols differ";
  return "";
}

void check_one_run(std::span<const StoredRun> shards) {
  for (const StoredRun& shard : shards) {
    if (const std::string cause = difference(shards[0].identity, shard.identity); !cause.empty()) {
      refuse(format("`{}` and `{}` are not from the same run: {}", shards[0].path, shard.path, cause),
             "give every shard the same files and options, and remove the results of earlier runs");
    }
  }
}

void check_each_once(std::span<const StoredRun> shards) {
  const std::uint32_t count = shards[0].identity.shard.count;
  std::vector<const StoredRun*> by_index(count + 1);
  for (const StoredRun& shard : shards) {
    const std::uint32_t index = shard.identity.shard.index;
    if (const StoredRun* earlier = std::exchange(by_index[index], &shard)) {
      refuse(format("shard {}/{} is given twice: `{}` and `{}`", index, count, earlier->path, shard.path),
             "name each shard's file once");
    }
  }
  std::vector<std::string> missing;
  for (std::uint32_t index = 1; index <= count && missing.size() < max_listed_shards; ++index) {
    if (by_index[index] == nullptr) missing.push_back(format("{}/{}", index, count));
  }
  if (missing.empty()) return;
  const std::size_t unlisted = count - shards.size() - missing.size();
  refuse(format("no results for shard{} {}{}", missing.size() > 1 ? "s" : "", join(missing, ", "),
                unlisted > 0 ? format(" and {} more", with_commas(unlisted)) : ""),
         format("each shard writes its file with `--shard I/{} --json FILE`", count));
}

[[noreturn]] void refuse_as_incomplete(const StoredRun& run, std::string_view cause) {
  const model::Shard& shard = run.identity.shard;
  refuse(format("`{}` is incomplete: shard {}/{} {}", run.path, shard.index, shard.count, cause),
         "run that shard again");
}

[[noreturn]] void refuse_as_damaged(std::string_view problem) {
  refuse(format("the shards do not fit together: {}", problem), "a file was changed or damaged; run the shards again");
}

[[noreturn]] void refuse_disagreement(const TestResult& result) {
  refuse_as_damaged(format("they disagree about `{}`", result.test->full_id()));
}

/// A test, as one shard has it.
struct Piece {
  const StoredRun* shard;
  std::size_t suite;
  const model::Test* test;
  const StoredRun::Entry* entry;
};

/// By test number, and then in the order of the shards.
std::map<std::size_t, std::vector<Piece>> pieces_of(std::span<const StoredRun> shards) {
  std::map<std::size_t, std::vector<Piece>> pieces;
  for (const StoredRun& shard : shards) {
    const std::vector<model::Suite>& suites = shard.plan.suites;
    if (suites.size() != shards[0].plan.suites.size()) refuse_as_damaged("they list different suites");
    for (std::size_t suite = 0; suite < suites.size(); ++suite) {
      for (const model::Test& test : suites[suite].tests)
        pieces[test.number].push_back({&shard, suite, &test, &shard.entries.at(test.number)});
    }
  }
  if (const std::size_t count = shards[0].identity.test_count; pieces.size() != count)
    refuse_as_damaged(format("they hold {} of the run's {}", with_commas(pieces.size()), counted(count, "test")));
  std::size_t last_suite = 0;
  for (const auto& [number, of_test] : pieces) {
    const Piece& first = of_test.front();
    if (of_test.size() != first.test->shard.count || first.suite < std::exchange(last_suite, first.suite))
      refuse_as_damaged(format("`{}` is not where it belongs", first.test->full_id()));
  }
  return pieces;
}

void add_part(model::SweepFigures& whole, const model::SweepFigures& part) {
  whole.is_sampled = part.is_sampled;
  whole.all_inputs = part.all_inputs;
  whole.tally.add(part.tally);
  if (part.tally.inputs > 0 && whole.tally.slowest == part.tally.slowest) whole.slowest_input = part.slowest_input;
}

/// Adds the figures of the sweeps that pass to `sweeps`, and gives the result that says how the test ends. All that
/// is outside the sweeps is the same in every shard.
const TestResult& ending_of(std::span<const Piece> pieces, std::vector<model::SweepFigures>& sweeps) {
  const TestResult& first = *pieces.front().entry->result;
  for (std::size_t at = 0;; ++at) {
    model::SweepFigures joined;
    std::size_t passed = 0;
    for (const Piece& piece : pieces) {
      const TestResult& result = *piece.entry->result;
      // An earlier shard has earlier inputs.
      if (result.sweeps.size() == at && result.ends_in_sweep) return result;
      if (result.sweeps.size() <= at) continue;
      add_part(joined, result.sweeps[at]);
      ++passed;
    }
    if (passed == 0) return first;
    if (passed < pieces.size()) refuse_disagreement(first);
    if (joined.tally.inputs == 0) return *first.sweeps[at].if_none_left;
    sweeps.push_back(std::move(joined));
  }
}

StoredRun::Entry join_pieces(std::span<const Piece> pieces) {
  for (const Piece& piece : pieces) {
    if (!piece.entry->result) refuse_as_incomplete(*piece.shard, format("did not run `{}`", piece.test->full_id()));
  }
  if (pieces.size() == 1) return *pieces.front().entry;
  std::vector<model::SweepFigures> sweeps;
  StoredRun::Entry joined{ending_of(pieces, sweeps)};
  TestResult& result = *joined.result;
  result.cycles -= result.sweep_cycles();
  result.sweeps = std::move(sweeps);
  result.cycles += result.sweep_cycles();
  result.seconds = 0;
  for (const Piece& piece : pieces) {
    const TestResult& part = *piece.entry->result;
    if (part.verdict == model::Verdict::failed && result.verdict != part.verdict) refuse_disagreement(part);
    result.seconds += part.seconds;
  }
  joined.rerun_command = pieces.front().entry->rerun_command;
  return joined;
}

std::optional<model::MeasuredCode> add_up_measured(std::span<const StoredRun> shards) {
  model::MeasuredCode sum{Detail::cycles};
  for (const StoredRun& shard : shards) {
    if (!shard.measured) return std::nullopt;
    sum.add(*shard.measured);
  }
  return sum;
}

}  // namespace

StoredRun merge_shards(std::vector<StoredRun> shards, bool fail_fast) {
  check_one_run(shards);
  check_each_once(shards);
  for (const StoredRun& shard : shards) {
    if (shard.is_interrupted) refuse_as_incomplete(shard, "was interrupted");
  }
  std::ranges::sort(shards, {}, [](const StoredRun& shard) { return shard.identity.shard.index; });
  const auto pieces = pieces_of(shards);

  StoredRun whole{"", shards[0].identity};
  whole.identity.shard = {};
  whole.identity.fail_fast =
      fail_fast || std::ranges::any_of(shards, [](const StoredRun& shard) { return shard.identity.fail_fast; });
  for (const model::Suite& suite : shards[0].plan.suites) whole.plan.suites.push_back({suite.name, suite.path});
  bool has_stopped = false;
  for (const auto& [number, of_test] : pieces) {
    whole.plan.suites[of_test.front().suite].tests.emplace_back(*of_test.front().test).shard = {};
    const auto& result = (whole.entries[number] = has_stopped ? StoredRun::Entry{} : join_pieces(of_test)).result;
    has_stopped = !result || (whole.identity.fail_fast && result->verdict == model::Verdict::failed);
  }
  for (StoredRun& shard : shards) std::ranges::move(shard.plan.sources, std::back_inserter(whole.plan.sources));
  whole.measured = add_up_measured(shards);
  whole.link_results();
  return whole;
}

model::Totals replay(const StoredRun& run, model::ResultSinks sinks) {
  OrderedResults results(run.plan, sinks, run.identity.fail_fast);
  for (const auto& [number, entry] : run.entries) {
    if (entry.result) results.add(number, *entry.result);
  }
  return results.finish(false);
}

}  // namespace test65::run
