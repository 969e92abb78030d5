#include "insight/summary.h"

#include <algorithm>
#include <set>

#include "base/files.h"
#include "base/format.h"
#include "base/text.h"
#include "insight/call_graph.h"

namespace test65::insight {
namespace {

using model::Insight;
using model::MeasuredCode;
using Kind = Insight::Source::Kind;

/// Of one that has a target.
std::uint64_t jumps_of(const MeasuredCode::Instruction& instruction) {
  return instruction.is_branch ? instruction.tally.jumps : instruction.tally.runs;
}

class Summarizer {
 public:
  explicit Summarizer(const MeasuredCode& code) : code_(code), insight_{code.detail} {}

  Insight run() {
    for (const auto& [name, part] : code_.parts) add_part(name, part);
    for (const auto& [program, listing] : listings_)
      insight_.sources[listing.source].is_covered = !programs_with_lines_.contains(program);
    for (const auto& [position, copies] : copies_)
      add_up(copies, insight_.sources[position.source].lines[position.line]);
    for (const auto& [places, tally] : code_.calls) add_call(places.first, places.second, tally);
    tell_names_apart();
    add_inclusive_cycles(insight_, find_jumps());
    return std::move(insight_);
  }

 private:
  /// Of a line. The instructions that are in no macro's body are one more copy, which has no address.
  struct Copy {
    std::uint64_t runs = 0;
    std::vector<Insight::Branch> branches{};
  };
  using Copies = std::map<std::optional<MeasuredCode::Place>, Copy>;

  struct Listing {
    std::size_t source = 0;
    std::uint32_t line_count = 0;
    std::optional<std::size_t> routine{};
  };

  std::size_t source_named(const std::string& path) {
    const auto [known, is_new] = sources_.try_emplace(path, insight_.sources.size());
    if (is_new) {
      const auto text = code_.sources.find(path);
      insight_.sources.push_back(text == code_.sources.end()
                                     ? Insight::Source{path}
                                     : Insight::Source{path, Kind::on_disk, true, text->second});
    }
    return known->second;
  }

  Insight::Position list(const MeasuredCode::Place& place, std::size_t routine, const std::string& text) {
    const auto& [name, address] = place;
    const auto [known, is_new] = listings_.try_emplace(name.program, Listing{insight_.sources.size()});
    if (is_new) {
      const std::string stem = Path(name.program).stem().string();
      const std::size_t number = ++listings_named_[stem];
      insight_.sources.push_back({number == 1 ? stem + ".lst" : format("{}.{}.lst", stem, number), Kind::listing});
    }
    Listing& listing = known->second;
    const auto add_line = [&](const std::string& line) {
      insight_.sources[listing.source].text += on_one_line(line) + '\n';
      ++listing.line_count;
    };
    if (listing.routine != routine) {
      if (listing.routine) add_line("");
      add_line(format("{}:  ; {}", insight_.routines[routine].name, name.part));
    }
    listing.routine = routine;
    add_line(format("  {}  {}", hex_address(address), text));
    return {listing.source, listing.line_count};
  }

  void count(Insight::Position position, const std::optional<MeasuredCode::Place>& copy_start,
             const MeasuredCode::Instruction& instruction) {
    const InstructionTally& tally = instruction.tally;
    Insight::Line& line = insight_.sources[position.source].lines[position.line];
    line.cycles += tally.cycles;
    line.crossing_cycles += tally.crossing_cycles;
    Copy& copy = copies_[position][copy_start];
    copy.runs = std::max(copy.runs, tally.runs);
    if (instruction.is_branch) copy.branches.push_back({tally.jumps, tally.runs - std::min(tally.jumps, tally.runs)});
  }

  /// Returns its most telling line.
  Insight::Position add_lines(const MeasuredCode::Place& place, std::size_t routine,
                              const MeasuredCode::Instruction& instruction) {
    if (instruction.lines.empty()) {
      const Insight::Position position = list(place, routine, instruction.disassembly);
      count(position, std::nullopt, instruction);
      return position;
    }
    programs_with_lines_.insert(place.first.program);
    for (const model::CodeLine& line : instruction.lines) {
      count({source_named(line.path), line.number},
            line.copy ? std::optional(MeasuredCode::Place{place.first, *line.copy}) : std::nullopt, instruction);
    }
    return {source_named(instruction.lines[0].path), instruction.lines[0].number};
  }

  std::pair<std::size_t, bool> routine_at(const MeasuredCode::Place& place) {
    const auto [known, is_new] = routines_.try_emplace(place, insight_.routines.size());
    if (is_new) insight_.routines.push_back({code_.parts.at(place.first).routines.at(place.second)});
    return {known->second, is_new};
  }

  void add_part(const MeasuredCode::PartName& name, const MeasuredCode::Part& part) {
    for (const auto& [address, instruction] : part.instructions) {
      const auto [index, is_first] = routine_at({name, instruction.routine});
      const Insight::Position position = add_lines({name, address}, index, instruction);
      const InstructionTally& tally = instruction.tally;
      Insight::Routine& routine = insight_.routines[index];
      if (is_first) {
        routine.position = position;
        routine.has_code = true;
        routine.calls = routine.runs = tally.runs;
      }
      if (instruction.target == instruction.routine) routine.calls -= std::min(routine.calls, jumps_of(instruction));
      positions_[&instruction] = position;
      if (tally == InstructionTally()) continue;
      routine.exclusive.add(tally);
      routine.costs[position].add(tally);
      insight_.total.add(tally);
    }
  }

  static void add_up(const Copies& copies, Insight::Line& line) {
    std::uint64_t in_macros = 0;
    std::vector<Insight::Branch> summed;
    for (const auto& [start, copy] : copies) {
      if (!start) {
        line.runs = copy.runs;
        line.branches = copy.branches;
        continue;
      }
      in_macros += copy.runs;
      summed.resize(std::max(summed.size(), copy.branches.size()));
      for (std::size_t at = 0; at < copy.branches.size(); ++at) {
        summed[at].taken += copy.branches[at].taken;
        summed[at].not_taken += copy.branches[at].not_taken;
      }
    }
    line.runs = std::max(line.runs, in_macros);
    line.branches.insert(line.branches.end(), summed.begin(), summed.end());
  }

  void add_call(const MeasuredCode::Place& from, const MeasuredCode::Place& to, const CallTally& tally) {
    const MeasuredCode::Instruction& site = code_.parts.at(from.first).instructions.at(from.second);
    const auto [callee, has_no_code] = routine_at(to);
    if (has_no_code) insight_.routines[callee].position = list(to, callee, "(no code)");
    if (!insight_.routines[callee].has_code) insight_.routines[callee].calls += tally.calls;
    insight_.calls.push_back(
        {routine_at({from.first, site.routine}).first, callee, positions_.at(&site), tally.calls, tally.cycles});
  }

  Jumps find_jumps() const {
    Jumps jumps;
    for (const auto& [name, part] : code_.parts) {
      for (auto at = part.instructions.begin(); at != part.instructions.end(); ++at) {
        const MeasuredCode::Instruction& from = at->second;
        const auto add_jump = [&, &named = name, end = part.instructions.end()](auto to) {
          if (to == end || to->second.routine == from.routine) return;
          jumps.emplace(routines_.at({named, from.routine}), routines_.at({named, to->second.routine}));
        };
        if (from.target && jumps_of(from) > 0) add_jump(part.instructions.find(*from.target));
        if (from.goes_on && from.tally.runs > from.tally.jumps) add_jump(std::next(at));
      }
    }
    return jumps;
  }

  void tell_names_apart() {
    std::map<std::string, std::size_t> uses;
    for (Insight::Routine& routine : insight_.routines) {
      if (const std::size_t use = ++uses[routine.name]; use > 1) routine.name += format(" ({})", use);
    }
  }

  const MeasuredCode& code_;
  Insight insight_;
  std::map<std::string, std::size_t> sources_;
  /// By program.
  std::map<std::string, Listing> listings_;
  std::map<std::string, std::size_t> listings_named_;
  std::set<std::string> programs_with_lines_;
  std::map<MeasuredCode::Place, std::size_t> routines_;
  std::map<Insight::Position, Copies> copies_;
  std::map<const MeasuredCode::Instruction*, Insight::Position> positions_;
};

}  // namespace

Insight summarize(const MeasuredCode& code) { return Summarizer(code).run(); }

}  // namespace test65::insight
