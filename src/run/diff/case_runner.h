#pragma once

#include "cpu/disassembler.h"
#include "machine/machine.h"
#include "model/recorded_case.h"

namespace test65::run {

/// Runs cases on one engine, in 64 KiB of flat RAM, and compares them with their recordings.
class CaseRunner final : private machine::Observer {
 public:
  CaseRunner(cpu::Variant variant, const machine::EngineSettings& engine);

  /// The answer lists the memory that the case does, and what it wrote.
  model::Answer run(const model::RecordedCase& recorded);

  /// Against the recording or, where it differs from that, against the allowance, which may be null.
  model::ReplayResult replay(const model::RecordedCase& recorded, const model::Allowance* allowance);

 private:
  std::optional<std::uint8_t> on_read(std::uint16_t /*address*/, cpu::Purpose /*purpose*/) override {
    return std::nullopt;
  }
  bool on_write(std::uint16_t address, std::uint8_t value, cpu::Purpose purpose) override;

  machine::Machine machine_;
  std::vector<model::Write> writes_;
  /// The first instructions of the last run.
  std::vector<cpu::Encoded> instructions_;
  bool has_halted_ = false;
};

cpu::Registers registers_of(const model::ProcessorState& state);

}  // namespace test65::run
