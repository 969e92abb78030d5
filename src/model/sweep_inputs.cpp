#include "model/sweep_inputs.h"

#include <bit>

namespace test65::model {
namespace {

/// SplitMix64's finaliser. The standard's distributions differ between libraries, and a seed must give the same inputs
/// everywhere.
std::uint64_t scramble(std::uint64_t number) {
  number += 0x9E3779B97F4A7C15;
  number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9;
  number = (number ^ number >> 27) * 0x94D049BB133111EB;
  return number ^ number >> 31;
}

std::uint64_t choices_of(const Sweep& sweep, std::size_t variable) {
  const std::uint64_t last = sweep.variables[variable].last_index;
  return (sweep.samples ? std::min<std::uint64_t>(last, 1) : last) + 1;
}

}  // namespace

SweepInputs::SweepInputs(const Sweep& sweep) : sweep_(sweep), run_lengths_(sweep.variables.size()) {
  for (std::size_t variable = run_lengths_.size(); variable-- > 0;) {
    run_lengths_[variable] = in_order_;
    if (__builtin_mul_overflow(in_order_, choices_of(sweep, variable), &in_order_)) in_order_ = UINT64_MAX;
  }
  count_ = sweep.samples.value_or(in_order_);
}

std::uint64_t SweepInputs::index_of(std::uint64_t input, std::size_t variable) const {
  const std::uint64_t last = sweep_.variables[variable].last_index;
  if (last == 0) return 0;
  if (input < in_order_) {
    const std::uint64_t choice = input / run_lengths_[variable] % choices_of(sweep_, variable);
    return sweep_.samples ? choice * last : choice;
  }
  std::uint64_t random = scramble(scramble(sweep_.seed + (variable << 48)) ^ input);
  while (random >> std::countl_zero(last) > last) random = scramble(random);
  return random >> std::countl_zero(last);
}

}  // namespace test65::model
