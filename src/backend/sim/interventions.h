#pragma once

// The mocks and interrupts that a test has set up, and how far they have got.

#include <algorithm>
#include <map>
#include <unordered_map>

#include "backend/sim/monitor.h"

namespace test65::backend {

struct Interventions {
  /// What happens when PC arrives at an address, in this order. The machine pauses there.
  struct AtAddress {
    bool raises_nmi = false;
    bool raises_irq = false;
    const model::Mock* mock = nullptr;
    std::function<void(std::size_t)> stand_in{};
    std::size_t times_mocked = 0;
  };

  /// Those for the bank, and those for any. Each is null if there is none.
  std::array<AtAddress*, 2> at(std::uint16_t address, model::Bank bank) {
    const auto find = [&](model::Bank wanted) {
      const auto found = addresses.find(place_key(address, wanted));
      return found == addresses.end() ? nullptr : &found->second;
    };
    return {find(bank), find(model::any_bank)};
  }

  bool raises(model::Interrupt kind, std::uint16_t address, model::Bank bank) {
    return std::ranges::any_of(at(address, bank), [&](const AtAddress* there) {
      return there != nullptr && (kind == model::Interrupt::nmi ? there->raises_nmi : there->raises_irq);
    });
  }

  /// Null if there is none.
  AtAddress* mock_at(std::uint16_t address, model::Bank bank) {
    for (AtAddress* there : at(address, bank)) {
      if (there != nullptr && there->mock != nullptr) return there;
    }
    return nullptr;
  }

  /// The cycle of the first timed interrupt that could be taken.
  std::optional<std::uint64_t> next_cycle(bool is_masked) const {
    const auto next = first_unmasked(is_masked);
    return next == timed.end() ? std::nullopt : std::optional(next->first);
  }

  std::optional<model::Interrupt> take_due(std::uint64_t cycle, bool is_masked) {
    const auto next = first_unmasked(is_masked);
    if (next == timed.end() || next->first > cycle) return std::nullopt;
    return timed.extract(next).mapped();
  }

  std::unordered_map<std::uint32_t, AtAddress> addresses;
  /// By the cycle from which each is due.
  std::multimap<std::uint64_t, model::Interrupt> timed;

 private:
  decltype(timed)::const_iterator first_unmasked(bool is_masked) const {
    return std::ranges::find_if(timed,
                                [&](const auto& entry) { return !is_masked || entry.second == model::Interrupt::nmi; });
  }
};

}  // namespace test65::backend
