#include "backend/sim/sim.h"

#include "backend/sim/checkpoint.h"
#include "backend/sim/lane_start.h"
#include "backend/sim/sim_call.h"
#include "insight/processor.h"

namespace test65::backend {
namespace {

machine::Hardware hardware_of(const model::MachineSetup& setup) {
  std::optional<machine::Cartridge> cartridge;
  if (setup.cartridge) cartridge = {setup.cartridge->mapper, setup.cartridge->rom};
  const cpu::Variant variant = insight::processor_of(setup.system);
  if (setup.system == model::System::nes) return {variant, machine::Board::nes, cartridge};
  if (setup.system == model::System::c64) return {variant, machine::Board::c64};
  return {variant};
}

class Sim final : public Backend {
 public:
  Sim(SimSettings settings, const std::atomic<bool>& cancelled, model::PlanMeasurements* measurements)
      : settings_(std::move(settings)), cancelled_(cancelled), measurements_(measurements) {}
  Sim(const Sim&) = delete;
  Sim& operator=(const Sim&) = delete;
  ~Sim() override { hand_in_measurements(); }

  void start_fresh(const model::MachineSetup& setup) override {
    if (setup_ == &setup && resets_to_setup_) {
      machine_->reset();
    } else {
      hand_in_measurements();
      machine_.emplace(hardware_of(setup), settings_.engine);
      machine_->state().pauses_when_stuck = setup.rules.forbids_endless_jump;
      fill_ram(setup.system);
      monitor_.emplace(*machine_);
      if (measurements_ != nullptr) machine_->measure(measurements_->detail);
      load(setup);
      resets_to_setup_ = true;
    }
    forget_test(false);
  }

  void carry_over(const model::MachineSetup& setup) override {
    if (setup.system != setup_->system || setup.cartridge != setup_->cartridge) return start_fresh(setup);
    resets_to_setup_ = resets_to_setup_ && setup_ == &setup;
    if (setup_ != &setup) hand_in_measurements();
    machine_->restore_traps();
    machine_->state().cycles = 0;
    load(setup);
    forget_test(true);
  }

  void record(Recording& recording) override { recording_ = &recording; }

  std::uint32_t read_number(std::uint16_t address, std::size_t size) override {
    std::uint32_t number = 0;
    for (std::size_t index = 0; index < size; ++index)
      number |= std::uint32_t{machine_->peek(address++)} << (8 * index);
    return number;
  }

  void write_number(std::uint16_t address, std::uint32_t number, std::size_t size) override {
    if (size == 1) return monitor_->poke(address, static_cast<std::uint8_t>(number));
    write_bytes(address, number, size);
  }

  cpu::Variant variant() const override { return machine_->state().variant; }
  cpu::Registers registers() override { return machine_->state().registers(); }
  void set_registers(const cpu::Registers& registers) override { machine_->state().set_registers(registers); }
  std::uint8_t byte_register(model::Register name) override { return byte_of(name); }
  void set_byte_register(model::Register name, std::uint8_t value) override { byte_of(name) = value; }
  std::uint64_t cycles() override { return machine_->state().cycles; }

  void feed_reads(const model::FeedReads& feed, Bytes values) override {
    monitor_->feed_reads(feed, std::move(values));
  }
  void watch(const model::Watch& watch) override { monitor_->watch(watch); }
  void watch_stack() override { monitor_->watch_stack(); }
  void count_instructions() override { machine_->count_opcodes(); }

  void interrupt_at(const model::InterruptAt& interrupt) override {
    Interventions::AtAddress& there = intervene_at(interrupt.address, interrupt.bank);
    (interrupt.kind == model::Interrupt::nmi ? there.raises_nmi : there.raises_irq) = true;
  }

  void interrupt_after(std::uint64_t cycle, model::Interrupt kind) override {
    interventions_.timed.emplace(cycle, kind);
  }

  void mock(const model::Mock& mock, std::function<void(std::size_t)> stand_in) override {
    Interventions::AtAddress& there = intervene_at(mock.address, mock.bank);
    there.mock = &mock;
    there.stand_in = std::move(stand_in);
  }

  std::function<void(std::uint64_t)> checkpoint() override {
    return [this, saved = Checkpoint(*machine_, *monitor_, interventions_)](std::uint64_t cycles) {
      saved.restore();
      machine_->state().cycles = cycles;
    };
  }

  std::unique_ptr<lanes::Sweeper> make_sweeper(const model::Sweep& sweep, lanes::Given given) override {
    const machine::EngineSettings& engine = settings_.engine;
    if (!engine.uses_lanes || measurements_ != nullptr || recording_ != nullptr || !interventions_.timed.empty())
      return nullptr;
    return std::make_unique<lanes::Sweeper>(
        sweep, start_for_lanes(*machine_, *monitor_, std::move(given)),
        lanes::Settings{.verifies = engine.jit.verifies, .on_finished = engine.jit.on_finished});
  }

  CallResult call(const CallRequest& request) override {
    return run_call({*machine_, *monitor_, interventions_, recording_, cancelled_}, request);
  }

  bool is_cancelled() const override { return cancelled_; }

  const Accesses& accesses(std::uint16_t address, model::Bank bank) override {
    return monitor_->accesses(address, bank);
  }
  std::uint8_t final_byte(std::uint16_t address) override { return monitor_->final_byte(address); }
  std::span<const std::uint64_t> opcode_counts() override { return machine_->count_opcodes(); }

 private:
  std::uint8_t& byte_of(model::Register name) {
    cpu::State& state = machine_->state();
    using enum model::Register;
    return name == a ? state.a : name == x ? state.x : name == y ? state.y : state.s;
  }

  /// Kept out of `write_number`, which then saves no registers for a single byte.
  [[gnu::noinline]] void write_bytes(std::uint16_t address, std::uint32_t number, std::size_t size) {
    for (; size > 0; --size, number >>= 8) monitor_->poke(address++, static_cast<std::uint8_t>(number));
  }

  void fill_ram(model::System system) {
    const std::span<const std::uint8_t> fill = settings_.ram_fill;
    if (system != model::System::nes || fill.empty()) return machine_->load(0, fill);
    for (const auto& [begin, end] : {model::nes_ram, model::nes_cartridge_ram})
      machine_->load(static_cast<std::uint16_t>(begin), fill.subspan(begin, end - begin));
  }

  void load(const model::MachineSetup& setup) {
    setup_ = &setup;
    monitor_->set_rules(setup.rules);
    for (const auto& rom : setup.roms) machine_->load_rom(rom->address, rom->bytes);
    for (const auto& image : setup.loads) machine_->load(image->address, image->bytes);
  }

  void forget_test(bool keeps_memory) {
    monitor_->reset(keeps_memory);
    interventions_ = {};
    recording_ = nullptr;
  }

  Interventions::AtAddress& intervene_at(std::uint16_t address, model::Bank bank) {
    address = machine_->home_of(address);
    machine_->add_pause(address);
    return interventions_.at(address, bank);
  }

  void hand_in_measurements() {
    if (measurements_ == nullptr || !machine_) return;
    measurements_->by_setup[setup_].add(machine_->take_measurements());
  }

  SimSettings settings_;
  const std::atomic<bool>& cancelled_;
  model::PlanMeasurements* measurements_;
  std::optional<machine::Machine> machine_;
  std::optional<Monitor> monitor_;
  const model::MachineSetup* setup_ = nullptr;
  /// False once the machine has had the loads of two setups.
  bool resets_to_setup_ = false;
  Interventions interventions_;
  Recording* recording_ = nullptr;
};

}  // namespace

std::unique_ptr<Backend> make_sim(SimSettings settings, const std::atomic<bool>& cancelled,
                                  model::PlanMeasurements* measurements) {
  return std::make_unique<Sim>(std::move(settings), cancelled, measurements);
}

}  // namespace test65::backend
