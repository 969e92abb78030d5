#include "run/sweep_search.h"

#include <bit>
#include <random>

#include "base/format.h"
#include "base/text.h"

namespace test65::run {
namespace {

class SweepInputs {
 public:
  explicit SweepInputs(const model::Sweep& sweep)
      : sweep_(sweep), random_(sweep.seed), input_(sweep.variables.size()) {}

  const Input& current() const { return input_; }
  /// False after the last.
  bool advance();

 private:
  bool advance_in_order(bool only_ends);

  const model::Sweep& sweep_;
  std::mt19937_64 random_;
  Input input_;
  std::uint64_t taken_ = 1;
  bool is_past_ends_ = false;
};

bool SweepInputs::advance_in_order(bool only_ends) {
  for (std::size_t at = input_.size(); at-- > 0; input_[at] = 0) {
    const std::uint64_t last = sweep_.variables[at].last_index;
    if (input_[at] == last) continue;
    input_[at] = only_ends ? last : input_[at] + 1;
    return true;
  }
  return false;
}

bool SweepInputs::advance() {
  if (!sweep_.samples) return advance_in_order(false);
  if (taken_++ == *sweep_.samples) return false;
  is_past_ends_ = is_past_ends_ || !advance_in_order(true);
  // The standard's distributions differ between libraries, and a seed must give the same inputs everywhere.
  for (std::size_t at = 0; is_past_ends_ && at < input_.size(); ++at) {
    const std::uint64_t last = sweep_.variables[at].last_index;
    do {
      input_[at] = last == 0 ? 0 : random_() >> std::countl_zero(last);
    } while (input_[at] > last);
  }
  return true;
}

/// Moves a failing input towards the low ends, until no variable can go one lower and still fail.
Input shrink(Input input, const std::function<bool(const Input&)>& fails) {
  for (Input before; before != input;) {
    before = input;
    for (std::uint64_t& index : input) {
      for (std::uint64_t step = index; step > 0; step = std::min(step / 2, index)) {
        index -= step;
        if (!fails(input)) index += step;
      }
    }
  }
  return input;
}

}  // namespace

std::variant<Input, model::SweepFigures> search(const model::Sweep& sweep,
                                                const std::function<Trial(const Input&)>& try_input) {
  model::SweepFigures figures{.is_sampled = sweep.samples.has_value()};
  SweepInputs inputs(sweep);
  Input slowest = inputs.current();
  do {
    const Trial trial = try_input(inputs.current());
    if (trial.has_failed) {
      return sweep.samples ? shrink(inputs.current(), [&](const Input& input) { return try_input(input).has_failed; })
                           : inputs.current();
    }
    if (trial.is_dropped) continue;
    const bool is_first = figures.inputs++ == 0;
    if (is_first || trial.cycles > figures.most_cycles) slowest = inputs.current();
    figures.least_cycles = is_first ? trial.cycles : std::min(figures.least_cycles, trial.cycles);
    figures.most_cycles = std::max(figures.most_cycles, trial.cycles);
    figures.total_cycles += trial.cycles;
  } while (inputs.advance());
  figures.slowest_input = describe(sweep, slowest);
  return figures;
}

std::string describe(const model::Sweep& sweep, const Input& input) {
  std::vector<std::string> parts;
  for (std::size_t at = 0; at < input.size(); ++at) {
    const model::Sweep::Variable& variable = sweep.variables[at];
    const std::int64_t value = variable.value_at(input[at]);
    parts.push_back(format("{} = {}{}", variable.name, value, value < 0 ? "" : format(" (${:02X})", value)));
  }
  return join(parts, ", ");
}

}  // namespace test65::run
