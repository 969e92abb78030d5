#include "report/callgrind.h"

#include <algorithm>
#include <set>

#include "base/format.h"
#include "base/text.h"

namespace test65::report {
namespace {

using model::Insight;

/// Stands for whatever enters a routine without a JSR.
constexpr std::string_view outside_name = "(tests and jumps)";

std::string cost_text(const Insight::Cost& cost) {
  return format("{} {} {}", cost.cycles, cost.instructions, cost.crossing_cycles);
}

/// Readers take the calls to a routine for its inclusive cost, so those that are written add up to exactly that.
class CallgrindWriter {
 public:
  explicit CallgrindWriter(const Insight& insight) : insight_(insight), calls_from_(insight.routines.size()) {
    for (const Insight::Routine& routine : insight.routines)
      unexplained_.push_back({routine.calls, routine.inclusive_cycles});
    for (const Insight::Call& call : insight.calls) {
      CallTally& rest = unexplained_[call.callee];
      rest.calls -= std::min(rest.calls, call.calls);
      if (!call.is_recursive) rest.cycles -= std::min(rest.cycles, call.cycles);
      calls_from_[call.caller].push_back(&call);
      called_.insert(call.callee);
    }
    for (const Insight::Call& call : insight.calls) {
      if (!call.is_recursive || call.caller == call.callee) continue;
      std::uint64_t& rest = unexplained_[call.callee].cycles;
      rest -= in_rings_[&call] = std::min(call.cycles, rest);
    }
  }

  std::string run() {
    text_ = format(
        "# callgrind format\nversion: 1\ncreator: test65\npositions: line\n"
        "event: Crossing : Cycles lost to page crossings\nevents: Cycles Instructions Crossing\nsummary: {}\n",
        cost_text(insight_.total));
    add_calls_from_outside();
    for (std::size_t index = 0; index < insight_.routines.size(); ++index) add_routine(index);
    return text_ + format("\ntotals: {}\n", cost_text(insight_.total));
  }

 private:
  /// A number in front keeps a name that starts with a bracket from being taken for one.
  static std::string numbered(std::set<std::size_t>& named, std::size_t index, std::string_view name) {
    return named.insert(index).second ? format("({}) {}", index + 1, on_one_line(name)) : format("({})", index + 1);
  }
  std::string file(std::size_t index) { return numbered(named_files_, index, insight_.sources[index].path); }
  std::string function(std::size_t index) { return numbered(named_functions_, index, insight_.routines[index].name); }

  void add_call(std::size_t callee, std::uint32_t line, CallTally tally) {
    const Insight::Position& target = insight_.routines[callee].position;
    text_ += format("cfi={}\ncfn={}\ncalls={} {}\n{} {}\n", file(target.source), function(callee), tally.calls,
                    target.line, line, tally.cycles);
  }

  void add_calls_from_outside() {
    bool is_first = true;
    for (const std::size_t callee : called_) {
      if (unexplained_[callee].calls == 0) continue;
      if (std::exchange(is_first, false)) {
        text_ += format("\nfl={}\nfn={}\n", numbered(named_files_, insight_.sources.size(), "???"),
                        numbered(named_functions_, insight_.routines.size(), outside_name));
      }
      add_call(callee, 0, std::exchange(unexplained_[callee], {}));
    }
  }

  void add_routine(std::size_t index) {
    const Insight::Routine& routine = insight_.routines[index];
    if (routine.costs.empty() && calls_from_[index].empty()) return;
    std::size_t source = routine.position.source;
    text_ += format("\nfl={}\nfn={}\n", file(source), function(index));
    const auto move_to = [&](const Insight::Position& position) {
      if (std::exchange(source, position.source) != position.source) text_ += format("fi={}\n", file(source));
    };
    for (const auto& [position, cost] : routine.costs) {
      move_to(position);
      text_ += format("{} {}\n", position.line, cost_text(cost));
    }
    for (const Insight::Call* call : calls_from_[index]) {
      move_to(call->site);
      add_call(call->callee, call->site.line, {call->calls, call->is_recursive ? in_rings_[call] : call->cycles});
    }
  }

  const Insight& insight_;
  std::vector<std::vector<const Insight::Call*>> calls_from_;
  /// For each routine, what the calls to it have not yet accounted for.
  std::vector<CallTally> unexplained_;
  /// The cycles to write for a recursive call.
  std::map<const Insight::Call*, std::uint64_t> in_rings_;
  std::set<std::size_t> called_;
  std::set<std::size_t> named_files_;
  std::set<std::size_t> named_functions_;
  std::string text_;
};

}  // namespace

std::string callgrind_text(const Insight& insight) { return CallgrindWriter(insight).run(); }

}  // namespace test65::report
