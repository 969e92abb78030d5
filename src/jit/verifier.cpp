#include "jit/verifier.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "cpu/disassembler.h"
#include "cpu/interpreter.h"

namespace test65::jit {
namespace {

constexpr std::size_t max_bytes_shown = 8;

std::string describe(const cpu::Registers& registers, std::uint64_t cycles) {
  return format("PC={} {} at cycle {}", hex_address(registers.pc), cpu::describe(registers), cycles);
}

std::string memory_differences(const cpu::State& compiled, const cpu::State& interpreted) {
  std::string text;
  for (std::size_t address = 0, shown = 0; address < cpu::address_count && shown < max_bytes_shown; ++address) {
    if (compiled.ram[address] == interpreted.ram[address]) continue;
    ++shown;
    text += format("${:04X} is ${:02X} compiled, and ${:02X} interpreted\n", address, compiled.ram[address],
                   interpreted.ram[address]);
  }
  return text;
}

}  // namespace

std::uint8_t Verifier::Logger::trapped_read(std::uint16_t address, cpu::Purpose purpose) noexcept {
  const std::uint8_t value = handler->trapped_read(address, purpose);
  const std::uint16_t home = handler->home_of(address);
  calls.push_back({{address, value, purpose, false}, home, state->ram[home], state->visible(address)});
  return value;
}

bool Verifier::Logger::trapped_write(std::uint16_t address, std::uint8_t value, cpu::Purpose purpose) noexcept {
  const bool leaves = handler->trapped_write(address, value, purpose);
  const std::uint16_t home = handler->home_of(address);
  calls.push_back({{address, value, purpose, true}, home, state->ram[home], state->visible(address)});
  return leaves;
}

std::uint8_t Verifier::Replayer::trapped_read(std::uint16_t address, cpu::Purpose purpose) noexcept {
  const bool was_logged = purpose != cpu::Purpose::fetch && verifier->replay_trap({address, 0, purpose, false});
  return was_logged ? verifier->logger_.calls[verifier->calls_replayed_ - 1].access.value
                    : verifier->copy_->visible(address);
}

bool Verifier::Replayer::trapped_write(std::uint16_t address, std::uint8_t value, cpu::Purpose purpose) noexcept {
  if (!verifier->replay_trap({address, value, purpose, true})) verifier->copy_->ram[address] = value;
  return false;
}

Verifier::Verifier(cpu::State& state)
    : state_(state), copy_(std::make_unique<cpu::State>(state.variant)), devices_(cpu::address_count) {
  logger_.state = &state;
  replayer_.verifier = this;
  copy_->handler = &replayer_;
  copy_->traps.fill(cpu::trap::read | cpu::trap::write);
}

void Verifier::before_run() {
  copy_->set_registers(state_.registers());
  copy_->cycles = state_.cycles;
  copy_->ram = state_.ram;
  for (std::size_t address = 0; address < cpu::address_count; address += cpu::window_size) {
    const auto start = static_cast<std::uint16_t>(address);
    const cpu::BankId bank = state_.banks[address >> cpu::window_shift];
    const std::uint8_t* bytes = &state_.visible(start);
    if (bank == cpu::device_bank)
      std::copy_n(std::exchange(bytes, &devices_[address]), cpu::window_size, &devices_[address]);
    copy_->map(start, cpu::window_size, bank == cpu::ram_bank ? &copy_->ram[address] : bytes, bank);
  }
  logger_.calls.clear();
  logger_.handler = std::exchange(state_.handler, &logger_);
}

/// True if this is the next call in the log, whose effect then stands in for the access.
bool Verifier::replay_trap(const cpu::Access& access) {
  if (calls_replayed_ < logger_.calls.size()) {
    const TrapCall& call = logger_.calls[calls_replayed_];
    if (call.access.address == access.address && call.access.is_write == access.is_write &&
        call.access.purpose == access.purpose && (!access.is_write || call.access.value == access.value)) {
      ++calls_replayed_;
      copy_->ram[call.home] = call.in_ram;
      devices_[access.address] = call.visible;
      return true;
    }
  }
  const int owner_traps =
      access.is_write ? cpu::trap::for_write(access.purpose) & ~(cpu::trap::clean | cpu::trap::code) : cpu::trap::read;
  if ((state_.traps[access.address] & owner_traps) != 0) {
    differences_ += format("the compiled code missed a trap on a {} of {}\n", access.is_write ? "write" : "read",
                           hex_address(access.address));
  }
  return false;
}

void Verifier::replay() {
  calls_replayed_ = 0;
  differences_.clear();
  while (copy_->cycles < state_.cycles) {
    if ((state_.traps[copy_->pc] & cpu::trap::pause) != 0) {
      differences_ += format("the compiled code ran through a pause at {}\n", hex_address(copy_->pc));
    }
    cpu::step(*copy_);
  }
  if (calls_replayed_ < logger_.calls.size()) {
    differences_ += format("only the compiled code took a trap at {}\n",
                           hex_address(logger_.calls[calls_replayed_].access.address));
  }
  if (copy_->ram != state_.ram) differences_ += memory_differences(state_, *copy_);
}

std::string Verifier::after_run() {
  state_.handler = logger_.handler;
  const cpu::Registers start = copy_->registers();
  const std::uint64_t start_cycle = copy_->cycles;
  replay();
  if (differences_.empty() && copy_->registers() == state_.registers() && copy_->cycles == state_.cycles) return "";
  return format("from:        {}\ncompiled:    {}\ninterpreted: {}\n{}", describe(start, start_cycle),
                describe(state_.registers(), state_.cycles), describe(copy_->registers(), copy_->cycles), differences_);
}

}  // namespace test65::jit
