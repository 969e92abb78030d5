#pragma once

#include <span>
#include <vector>

#include "cpu/state.h"

namespace test65::jit {

/// Memory is put back in lines of this many bytes.
constexpr std::size_t line_size = 64;

/// Lines of memory, listed so that going through them costs nothing for the others.
class LineSet {
 public:
  void add(std::size_t address) {
    const std::size_t line = address / line_size;
    if (members_[line]) return;
    members_[line] = true;
    starts_.push_back(static_cast<std::uint16_t>(line * line_size));
  }

  void add(const cpu::PageSet& pages) {
    for (std::size_t page = 0; page < cpu::page_count; ++page) {
      for (std::size_t offset = 0; pages[page] && offset < cpu::page_size; offset += line_size)
        add(page * cpu::page_size + offset);
    }
  }

  void clear() {
    members_.reset();
    starts_.clear();
  }

  std::span<const std::uint16_t> starts() const { return starts_; }

 private:
  std::bitset<cpu::address_count / line_size> members_;
  std::vector<std::uint16_t> starts_;
};

}  // namespace test65::jit
