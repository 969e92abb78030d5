// Holds arithmetic in lanes, on each instruction set that this processor has, against the suite language's own.

#include <gtest/gtest.h>

#include <random>

#include "lanes/numbers.h"

namespace test65::tests {
namespace {

using lanes::Graph;
using lanes::Number;
using lanes::sample_count;
using model::Operator;

struct Checked {
  Number number;
  std::array<std::int64_t, sample_count> expected{};
};

class LaneNumbers : public testing::TestWithParam<lanes::InstructionSet> {
 protected:
  std::int64_t bound() {
    constexpr std::array<int, 12> powers = {0, 1, 3, 5, 7, 8, 8, 15, 16, 31, 32, 62};
    const std::int64_t near_power = (std::int64_t{1} << powers[random() % powers.size()]) - std::int64_t(random() % 2);
    return random() % 4 == 0 ? -near_power : near_power;
  }

  Checked operand() {
    const std::int64_t one = bound();
    const std::int64_t other = random() % 3 == 0 ? one : random() % 2 == 0 ? 0 : bound();
    const std::int64_t least = std::min(one, other);
    const std::uint64_t span = std::uint64_t(std::max(one, other)) - std::uint64_t(least);
    Checked checked;
    std::array<std::uint64_t, sample_count> samples{};
    for (std::size_t lane = 0; lane < sample_count; ++lane) {
      samples[lane] = std::uint64_t(least) + (lane % 5 == 0 ? random() % 2 * span : random() % (span + 1));
      checked.expected[lane] = std::int64_t(samples[lane]);
    }
    checked.number = numbers.narrowed(graph.input(0, 8, samples), least, std::max(one, other));
    return checked;
  }

  std::int64_t found(const Number& number, std::size_t lane) {
    std::uint64_t bits = 0;
    for (std::size_t index = 0; index < 8; ++index)
      bits |= graph.sample(numbers.byte_of(number, index), lane) << 8 * index;
    return std::int64_t(bits);
  }

  std::mt19937_64 random{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must repeat.
  Graph graph{GetParam()};
  lanes::Numbers numbers{graph};
};

TEST_P(LaneNumbers, EveryOperatorAgreesOnEveryRange) {
  for (int round = 0; round < 3000; ++round) {
    const auto op = static_cast<Operator>(random() % (static_cast<int>(Operator::greater_or_equal) + 1));
    const Checked left = operand();
    Checked right = operand();
    if (op == Operator::sign_extend) right.expected.fill((right.number = numbers.constant(8 << random() % 3)).least);
    const auto [result, is_refused] = numbers.apply(op, left.number, right.number);
    const lanes::Samples refused = graph.samples_where(is_refused);
    for (std::size_t lane = 0; lane < sample_count; lane += 3) {
      const std::optional<std::int64_t> expected = model::apply(op, left.expected[lane], right.expected[lane]);
      ASSERT_EQ(refused[lane] ? std::nullopt : std::optional(found(result, lane)), expected)
          << "operator " << int(op) << " of " << left.expected[lane] << " and " << right.expected[lane];
      ASSERT_TRUE(!expected || (*expected >= result.least && *expected <= result.most)) << "operator " << int(op);
    }
  }
}

TEST_P(LaneNumbers, ALookUpReachesEveryByteOfItsTable) {
  std::array<std::uint64_t, sample_count> indexes{};
  std::array<std::int64_t, sample_count> table{};
  for (std::size_t lane = 0; lane < sample_count; ++lane) {
    indexes[lane] = lane * 77 % 256;
    table[lane] = std::int64_t(random() % 60000);
  }
  const Number result = numbers.look_up({graph.input(0, 1, indexes), 0, 255}, table);
  for (std::size_t lane = 0; lane < sample_count; ++lane) ASSERT_EQ(found(result, lane), table[indexes[lane]]);
}

INSTANTIATE_TEST_SUITE_P(Sets, LaneNumbers, testing::ValuesIn(lanes::instruction_sets()));

}  // namespace
}  // namespace test65::tests
