#include "run/sweep/input.h"

#include "base/format.h"
#include "base/text.h"

namespace test65::run {

Input input_at(const model::Sweep& sweep, std::uint64_t number) {
  const model::SweepInputs inputs(sweep);
  Input input(sweep.variables.size());
  for (std::size_t at = 0; at < input.size(); ++at) input[at] = inputs.index_of(number, at);
  return input;
}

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
