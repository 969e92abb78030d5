#include "backend/sim/sim.h"

#include "backend/sim/sim_call.h"

namespace test65::backend {
namespace {

machine::Hardware hardware_of(model::System system) {
  switch (system) {
    case model::System::generic_65c02: return {cpu::Variant::wdc_65c02};
    case model::System::c64: return {cpu::Variant::nmos, machine::Board::c64};
    default: return {cpu::Variant::nmos};
  }
}

class Sim final : public Backend, private machine::Observer {
 public:
  Sim(const machine::EngineSettings& engine, const std::atomic<bool>& cancelled)
      : engine_(engine), cancelled_(cancelled) {}

  void start_fresh(const model::MachineSetup& setup) override {
    recording_ = nullptr;
    if (setup_ == &setup) {
      machine_->reset();
      return;
    }
    machine_.reset();
    machine_ = std::make_unique<machine::Machine>(hardware_of(setup.system), engine_);
    load(setup);
    setup_ = &setup;
  }

  void carry_over(const model::MachineSetup& setup) override {
    recording_ = nullptr;
    machine_->clear_traps();
    load(setup);
    machine_->state().cycles = 0;
    if (setup_ != &setup) setup_ = nullptr;
  }

  void record(Recording& recording) override {
    recording_ = &recording;
    machine_->set_observer(this);
    for (const auto& [address, writer] : recording.last_writes) machine_->watch_writes(address);
  }

  std::uint8_t read(std::uint16_t address) override { return machine_->peek(address); }
  void write(std::uint16_t address, std::uint8_t value) override { machine_->poke(address, value); }

  cpu::Variant variant() const override { return machine_->state().variant; }
  cpu::Registers registers() override { return machine_->state().registers(); }
  void set_registers(const cpu::Registers& registers) override { machine_->state().set_registers(registers); }
  std::uint64_t cycles() override { return machine_->state().cycles; }

  CallResult call(const CallRequest& request) override { return run_call(*machine_, request, recording_, cancelled_); }

 private:
  void load(const model::MachineSetup& setup) {
    for (const auto& rom : setup.roms) machine_->load_rom(rom->address, rom->bytes);
    for (const auto& image : setup.loads) machine_->load(image->address, image->bytes);
  }

  void on_write(std::uint16_t address, std::uint8_t /*value*/, cpu::Purpose /*purpose*/) override {
    const auto watched = recording_->last_writes.find(address);
    if (watched != recording_->last_writes.end()) watched->second = recording_->last_seen;
  }

  machine::EngineSettings engine_;
  const std::atomic<bool>& cancelled_;
  std::unique_ptr<machine::Machine> machine_;
  /// What the machine goes back to when it is reset, if that is known.
  const model::MachineSetup* setup_ = nullptr;
  Recording* recording_ = nullptr;
};

}  // namespace

std::unique_ptr<Backend> make_sim(const machine::EngineSettings& engine, const std::atomic<bool>& cancelled) {
  return std::make_unique<Sim>(engine, cancelled);
}

}  // namespace test65::backend
