#pragma once

#include <random>

#include "machine/machine.h"
#include "model/recorded_case.h"

namespace test65::run {

/// Random states and instructions, which depend only on the processor and the seed. Memory is made up as the
/// instructions read it, so a case lists exactly what it needs. None of them halts.
class CaseGenerator final : private machine::Observer {
 public:
  CaseGenerator(cpu::Variant variant, std::uint64_t seed);

  /// Without an answer.
  model::RecordedCase next(std::uint32_t steps);

 private:
  std::optional<std::uint8_t> on_read(std::uint16_t address, cpu::Purpose purpose) override;
  bool on_write(std::uint16_t address, std::uint8_t value, cpu::Purpose purpose) override;

  bool try_to_make(std::uint32_t steps);
  std::uint8_t byte();
  void give(std::uint16_t address, std::uint8_t value);

  machine::Machine machine_;
  /// Its sequence is fixed by the C++ standard, unlike those of the distributions.
  std::mt19937_64 random_;
  std::uint64_t count_ = 0;
  model::ProcessorState initial_;
  std::bitset<cpu::address_count> has_value_;
};

/// Longer sequences so often run into a halt of their own making that they could not be found.
constexpr std::uint32_t max_generated_steps = 200;

}  // namespace test65::run
