#pragma once

// The mocks and interrupts that a test has set up, and how far they have got.

#include <algorithm>
#include <map>
#include <vector>

#include "backend/backend.h"

namespace test65::backend {

struct Interventions {
  /// What happens when PC arrives at an address in a bank, in this order. The machine pauses there.
  struct AtAddress {
    std::uint16_t address = 0;
    model::Bank bank = model::any_bank;
    bool raises_nmi = false;
    bool raises_irq = false;
    const model::Mock* mock = nullptr;
    std::function<void(std::size_t)> stand_in{};
    std::size_t times_mocked = 0;
  };

  /// What those for one bank and those for any come to.
  struct Arrival {
    bool raises_nmi = false;
    bool raises_irq = false;
    /// Null if there is no mock.
    AtAddress* mocked = nullptr;
  };

  bool is_empty() const { return by_address_.empty() && timed.empty(); }

  /// Adds one if there is none.
  AtAddress& at(std::uint16_t address, model::Bank bank) {
    auto there = first_from(address);
    for (; there != by_address_.end() && there->address == address; ++there) {
      if (there->bank == bank) return *there;
    }
    return *by_address_.insert(there, {address, bank});
  }

  Arrival on_arrival(std::uint16_t address, model::Bank bank) {
    Arrival arrival;
    for (auto there = first_from(address); there != by_address_.end() && there->address == address; ++there) {
      if (there->bank != bank && there->bank != model::any_bank) continue;
      arrival.raises_nmi |= there->raises_nmi;
      arrival.raises_irq |= there->raises_irq;
      if (there->mock != nullptr && (arrival.mocked == nullptr || there->bank == bank)) arrival.mocked = &*there;
    }
    return arrival;
  }

  /// The cycle of the first timed interrupt that could be taken.
  std::optional<std::uint64_t> next_cycle(bool is_masked) const {
    if (timed.empty()) return std::nullopt;
    const auto next = first_unmasked(is_masked);
    return next == timed.end() ? std::nullopt : std::optional(next->first);
  }

  std::optional<model::Interrupt> take_due(std::uint64_t cycle, bool is_masked) {
    const auto next = first_unmasked(is_masked);
    if (next == timed.end() || next->first > cycle) return std::nullopt;
    return timed.extract(next).mapped();
  }

  /// By the cycle from which each is due.
  std::multimap<std::uint64_t, model::Interrupt> timed;

 private:
  std::vector<AtAddress>::iterator first_from(std::uint16_t address) {
    return std::ranges::lower_bound(by_address_, address, {}, &AtAddress::address);
  }

  decltype(timed)::const_iterator first_unmasked(bool is_masked) const {
    return std::ranges::find_if(timed,
                                [&](const auto& entry) { return !is_masked || entry.second == model::Interrupt::nmi; });
  }

  std::vector<AtAddress> by_address_;
};

}  // namespace test65::backend
