#pragma once

#include <memory>
#include <set>
#include <tuple>

#include "model/plan.h"

namespace test65::formats {

/// Keeps one copy of each image and machine, so that tests in any file that start alike share a machine.
class Machines {
 public:
  std::shared_ptr<const program::Image> share(program::Image image) { return shared(images_, std::move(image)); }
  std::shared_ptr<const model::MachineSetup> share(model::MachineSetup setup) {
    return shared(setups_, std::move(setup));
  }

  std::shared_ptr<const program::Cartridge> share(std::shared_ptr<const program::Cartridge> cartridge) {
    return *cartridges_.insert(std::move(cartridge)).first;
  }

 private:
  struct ByContents {
    static auto contents(const program::Image& image) { return std::tie(image.address, image.bytes, image.origin); }
    static auto contents(const model::MachineSetup& setup) {
      return std::tie(setup.system, setup.loads, setup.roms, setup.rules, setup.cartridge, setup.rom_segments);
    }
    static auto contents(const program::Cartridge& cartridge) { return std::tie(cartridge.board, cartridge.rom); }

    template <typename Pointer>
    bool operator()(const Pointer& one, const Pointer& other) const {
      return contents(*one) < contents(*other);
    }
  };

  template <typename Item>
  using Set = std::set<std::shared_ptr<const Item>, ByContents>;

  template <typename Item>
  static std::shared_ptr<const Item> shared(Set<Item>& known, Item item) {
    return *known.insert(std::make_shared<const Item>(std::move(item))).first;
  }

  Set<program::Image> images_;
  Set<program::Cartridge> cartridges_;
  Set<model::MachineSetup> setups_;
};

}  // namespace test65::formats
