#pragma once

// Keeps a machine's program as its setup has it, but for some patches. Code that they do not touch stays compiled.

#include "machine/machine.h"
#include "model/machine_setup.h"
#include "model/patch.h"

namespace test65::backend {

class Patcher {
 public:
  /// For a new machine. It lasts until the next call.
  std::span<const std::uint8_t> rom_of(const program::Cartridge& cartridge) { return rom_ = patched(cartridge.rom); }

  Bytes patched(const Bytes& source) const {
    Bytes bytes = source;
    for (const model::Patch& patch : patches_) {
      if (patch.source == &source) std::ranges::copy(patch.bytes, &bytes[patch.offset]);
    }
    return bytes;
  }

  /// In place of the earlier ones. The machine is null if the next test gets a new one.
  void set(std::vector<model::Patch> patches, machine::Machine* machine, const model::MachineSetup* setup) {
    std::swap(patches, patches_);
    if (machine == nullptr) return;
    for (const model::Patch& old : patches)
      put(old, std::span(*old.source).subspan(old.offset, old.bytes.size()), *machine, *setup);
    for (const model::Patch& patch : patches_) put(patch, patch.bytes, *machine, *setup);
  }

 private:
  void put(const model::Patch& where, std::span<const std::uint8_t> bytes, machine::Machine& machine,
           const model::MachineSetup& setup) {
    for (std::size_t offset = where.offset; const std::uint8_t byte : bytes) {
      if (setup.cartridge && where.source == &setup.cartridge->rom) {
        rom_[offset] = byte;
        for (std::size_t page = nes::rom_start; page < cpu::address_count; page += nes::page_size)
          machine.forget_code_at(static_cast<std::uint16_t>(page + offset % nes::page_size));
      }
      for (const auto& image : setup.loads) {
        const auto address = static_cast<std::uint16_t>(image->address + offset);
        if (where.source == &image->bytes && setup.load_at(address) == image.get()) machine.reload(address, byte);
      }
      ++offset;
    }
  }

  std::vector<model::Patch> patches_;
  Bytes rom_;
};

}  // namespace test65::backend
