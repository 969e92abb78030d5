#include "base/format.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/jit_reports.h"
#include "formats/cases/case_files.h"
#include "report/recorded_cases.h"
#include "report/terminal.h"
#include "run/diff/case_generator.h"
#include "run/diff/case_runner.h"

namespace test65::cli {
namespace {

using formats::cases::CaseFolder;
using Outcome = model::ReplayResult::Outcome;

constexpr std::string_view usage =
    "test65 diff replay --cpu CPU [OPTIONS] PATH...     Replay another simulator's recorded answers\n"
    "test65 diff record --cpu CPU [OPTIONS] OUT.json    Record answers for random cases";

/// One wrong opcode fails hundreds of cases alike.
constexpr std::size_t max_errors_shown_per_file = 3;

/// What both commands take.
struct DiffOptions {
  std::optional<cpu::Variant> variant;
  EngineOptions engine;

  std::vector<std::string> parse(Parser& parser, const Invocation& invocation) {
    parser.choice("--cpu", variant, processors, "The processor");
    engine.add_to(parser);
    std::vector<std::string> paths = parser.parse(invocation.arguments.subspan(1));
    if (!variant) parser.fail("say which processor it is with --cpu");
    if (paths.empty()) parser.fail("name a file");
    engine.settle(parser);
    return paths;
  }
};

class Replay {
 public:
  Replay(const Invocation& invocation, cpu::Variant variant, const machine::EngineSettings& engine,
         std::optional<Path> results_folder)
      : invocation_(invocation), runner_(variant, engine), results_folder_(std::move(results_folder)) {}

  /// Absent after bad input.
  std::optional<model::Totals> run(std::span<const std::string> paths) {
    std::vector<CaseFolder> folders;
    for (const std::string& path : paths) folders.push_back(reader_.find(path));
    for (const CaseFolder& folder : folders) replay_folder(folder);
    if (!diagnostics_.has_errors() && totals_.passed + totals_.failed == 0)
      diagnostics_.add({.message = "there is no case to replay"});
    if (invocation_.complain(diagnostics_.in_order()) != 0) return std::nullopt;
    if (allowed_ + better_ > 0)
      out_.write(
          format("Among those that passed: {} allowed to differ, {} refused when recorded.\n", allowed_, better_));
    return totals_;
  }

 private:
  void replay_folder(const CaseFolder& folder) {
    seen_.clear();
    needed_.clear();
    const std::size_t before = totals_.passed + totals_.failed;
    for (const Path& file : folder.files) replay_file(folder, file);
    if (diagnostics_.has_errors()) return;
    for (const auto& [id, allowance] : folder.allowed) {
      if (needed_.contains(id) || (folder.focus_file && !folder.focus.contains(id))) continue;
      warn(format("`{}` allows `{}` of {}, which is no longer needed: {}", allowance.listed_in, id.second, id.first,
                  seen_.contains(id) ? "the case does not differ" : "there is no such case"));
    }
    if (!folder.focus_file) return;
    for (const model::CaseId& id : folder.focus) {
      if (!seen_.contains(id))
        warn(format("`{}` names `{}` of {}, but there is no such case", folder.focus_file->string(), id.second,
                    id.first));
    }
    out_.write(
        printable(format("Focus: only the {} in `{}` ran.\n", counted(totals_.passed + totals_.failed - before, "case"),
                         folder.focus_file->string())));
  }

  void warn(std::string message) { diagnostics_.add({.trouble = Trouble::warning, .message = std::move(message)}); }

  void replay_file(const CaseFolder& folder, const Path& file) {
    const std::vector<model::RecordedCase> cases = reader_.read_cases(file);
    if (diagnostics_.has_errors()) return;
    std::vector<model::ReplayResult> results;
    std::size_t errors = 0;
    for (const model::RecordedCase& recorded : cases) {
      const model::CaseId id(file.filename().string(), recorded.name);
      if (folder.focus_file && !folder.focus.contains(id)) continue;
      const auto allowance = folder.allowed.find(id);
      const bool is_listed = allowance != folder.allowed.end();
      const model::ReplayResult& result =
          results.emplace_back(runner_.replay(recorded, is_listed ? &allowance->second : nullptr));
      if (is_listed || folder.focus_file) seen_.insert(id);
      if (is_listed && result.outcome != Outcome::same) needed_.insert(id);
      count(result);
      if (result.outcome == Outcome::error && ++errors <= max_errors_shown_per_file)
        out_.write(report::render(file, result, out_));
    }
    if (errors > max_errors_shown_per_file) {
      out_.write(printable(
          format("and {} more in {}; --results lists all\n\n", errors - max_errors_shown_per_file, file.string())));
    }
    if (results_folder_)
      report::write_replay_results(*results_folder_, result_name(file), file.filename().string(), results);
  }

  void count(const model::ReplayResult& result) {
    ++(result.outcome == Outcome::error ? totals_.failed : totals_.passed);
    if (result.outcome == Outcome::allowed) ++allowed_;
    if (result.outcome == Outcome::better) ++better_;
    totals_.cycles += result.answer.cycles;
  }

  /// Files of one name in several folders must not overwrite each other's results.
  std::string result_name(const Path& file) {
    std::string name = file.stem().string();
    for (int repeat = 2; !result_names_.insert(name).second; ++repeat)
      name = format("{}-{}", file.stem().string(), repeat);
    return name;
  }

  const Invocation& invocation_;
  Diagnostics diagnostics_;
  formats::cases::CaseReader reader_{diagnostics_};
  run::CaseRunner runner_;
  std::optional<Path> results_folder_;
  report::Console out_{stdout};
  model::Totals totals_;
  std::size_t allowed_ = 0;
  std::size_t better_ = 0;
  /// Of the cases that the folder's lists name.
  std::set<model::CaseId> seen_;
  std::set<model::CaseId> needed_;
  std::set<std::string> result_names_;
};

int replay(const Invocation& invocation) {
  Parser parser("test65 diff replay", std::string(usage),
                "In a folder, ALLOWED*.json lists cases that may differ, and focus.json the only ones to run.\n\n"
                "Example:\n  test65 diff replay --cpu 6502 --results out 65x02/6502/v1");
  DiffOptions options;
  std::optional<Path> results_folder;
  parser.text("--results", "FOLDER", results_folder, "Write OKs, ERRORS and BETTERs files here");
  const std::vector<std::string> paths = options.parse(parser, invocation);
  JitReports jit_reports(options.engine);
  const std::optional<model::Totals> totals =
      Replay(invocation, *options.variant, jit_reports.settings(), results_folder).run(paths);
  if (!totals) return 2;
  jit_reports.finish(totals->cycles);
  const report::Console out(stdout);
  out.write(report::totals_line(*totals, out));
  return invocation.exit_status(*totals);
}

int record(const Invocation& invocation) {
  Parser parser("test65 diff record", std::string(usage),
                "Example:\n  test65 diff record --cpu 2a03 --seed 7 --count 10000 --steps 4 cases.json");
  DiffOptions options;
  std::uint64_t seed = 1;
  std::uint64_t count = 1000;
  std::uint32_t steps = 1;
  parser.number("--seed", "N", seed, {0, INT64_MAX}, "The same seed gives the same cases (default 1)");
  parser.number("--count", "N", count, {1, INT32_MAX}, "How many cases (default 1000)");
  parser.number("--steps", "N", steps, {1, run::max_generated_steps}, "Instructions in each (default 1)");
  const std::vector<std::string> paths = options.parse(parser, invocation);
  if (paths.size() > 1) parser.fail("name one file to write");

  JitReports jit_reports(options.engine);
  report::CaseFileWriter file(paths[0]);
  std::uint64_t cycles = 0;
  {
    run::CaseGenerator generator(*options.variant, seed);
    run::CaseRunner runner(*options.variant, jit_reports.settings());
    for (; count > 0; --count) {
      model::RecordedCase recorded = generator.next(steps);
      cycles += recorded.answer.emplace(runner.run(recorded)).cycles;
      file.add(recorded);
    }
  }
  file.finish();
  jit_reports.finish(cycles);
  return 0;
}

}  // namespace

int diff_command(Invocation& invocation) {
  const std::string_view action = invocation.arguments.empty() ? std::string_view() : invocation.arguments[0];
  if (action == "replay") return replay(invocation);
  if (action == "record") return record(invocation);
  Parser parser("test65 diff", std::string(usage), "Each of the two has its own --help.");
  parser.stop_at_first_argument();
  parser.parse(invocation.arguments);
  parser.fail("`test65 diff` is followed by `replay` or `record`");
}

}  // namespace test65::cli
