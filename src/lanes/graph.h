#pragma once

// The operations of a recording. Each is carried out at once on a few sample inputs, so that the recorder can see which
// way they go. Constants are folded, and no operation is made twice.

#include <bitset>
#include <deque>
#include <memory_resource>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>

#include "lanes/kernels.h"

namespace test65::lanes {

constexpr std::size_t sample_count = 256;
using Samples = std::bitset<sample_count>;

/// What an operation gives, in all lanes. The first 256 are the bytes that are constants.
enum class Value : std::uint32_t {};

constexpr Value byte(unsigned number) { return Value{number & 0xFF}; }
constexpr Value bit(bool is_set) { return byte(is_set ? set_bit : 0); }
constexpr bool is_fixed(Value byte_or_bit) { return byte_or_bit <= byte(0xFF); }
constexpr std::uint8_t number_of(Value fixed) { return static_cast<std::uint8_t>(fixed); }
constexpr bool is(Value bit, bool is_set) { return is_fixed(bit) && (number_of(bit) >= set_bit) == is_set; }

struct Operation {
  Op op = Op::constant;
  /// Of a lane of the result.
  std::uint8_t size = 1;
  std::array<Value, 3> arguments{};
  /// For an input, which variable it is.
  std::uint64_t number = 0;
  const std::uint8_t* table = nullptr;

  bool operator==(const Operation&) const = default;
};

/// They last as long as the program that looks things up in them.
using Tables = std::deque<std::vector<std::uint8_t>>;

class Graph {
 public:
  explicit Graph(InstructionSet set);

  std::size_t size() const { return operations_.size(); }
  const Operation& operator[](Value value) const { return operations_[static_cast<std::size_t>(value)]; }

  Value constant(std::uint64_t number, std::size_t size);
  Value input(std::size_t variable, std::size_t size, std::span<const std::uint64_t, sample_count> samples);
  Value make(const Operation& operation);
  /// With a result of the first argument's size, or a bit.
  Value make(Op op, Value first, Value second = {}, Value third = {});
  /// A look-up or gather, as the size of the index has it. It is never folded, so the table may yet change.
  Value look_up(Value index, const std::uint8_t* table);

  Value negate(Value bit);
  Value both(Value one, Value other);
  Value either(Value one, Value other);
  Value select(Value condition, Value yes, Value no);
  /// For the two halves of a set of lanes that a condition divided: the set, and what is true in the first half.
  std::optional<std::pair<Value, Value>> reunite(Value one, Value other);

  std::uint64_t sample(Value value, std::size_t lane) const;
  Samples samples_where(Value bit) const;

  /// With nowhere to put its result yet, and reading the samples.
  Step step_for(const Operation& operation) const;

  Tables tables;

 private:
  struct Hash {
    std::size_t operator()(const Operation& operation) const;
  };

  std::optional<Value> negation_of(Value bit) const;
  std::optional<Value> simplified(const Operation& operation);
  std::uint8_t* add(const Operation& operation, std::size_t lanes);

  InstructionSet set_;
  std::pmr::monotonic_buffer_resource memory_;
  std::vector<Operation> operations_;
  std::vector<Step::Argument> samples_;
  std::pmr::unordered_map<Operation, Value, Hash> known_{&memory_};
};

/// Sets a lane of any size.
void put(std::uint8_t* lanes, std::size_t size, std::size_t lane, std::uint64_t number);
std::uint64_t get(const std::uint8_t* lanes, std::size_t size, std::size_t lane);

}  // namespace test65::lanes
