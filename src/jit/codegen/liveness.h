#pragma once

// Where each value of a region is needed.

#include <span>
#include <vector>

#include "jit/ir.h"

namespace test65::jit::codegen {

class Liveness {
 public:
  explicit Liveness(const Region& region);

  /// The values from other blocks that are needed in this one or after it.
  std::span<const std::uint16_t> live_into(std::size_t block) const { return live_in_[block]; }

  /// Calls `use` with all that an edge needs, on its way or further on.
  template <typename Use>
  void for_each_needed(const Edge& edge, Use use) const {
    for_each_passed(edge, use);
    if (!edge.is_inner()) return;
    for (const std::size_t value : live_into(edge.block)) use(value);
  }

  /// Calls `use` with the arguments whose values an operation needs. A carry or overflow needs only the flags.
  template <typename Use>
  static void for_each_operand(const Operation& operation, Use use) {
    if (operation.code != Code::carry_out && operation.code != Code::overflow_out) {
      for_each_result(operation.arguments, use);
    }
  }

  bool is_loop_head(std::size_t block) const;
  bool is_used_in_loop(std::size_t value, std::size_t head) const;

  /// Grows with how long it is likely to be from an operation until the value is next used.
  std::size_t distance_to_use(std::size_t value, std::size_t from) const;

 private:
  struct Use {
    std::uint16_t at = 0;
    /// The value's use before this one, or zero.
    std::uint16_t earlier = 0;
  };
  struct Loop {
    std::size_t head = 0;
    std::size_t begin = 0;
    std::size_t last = 0;
  };

  template <typename Use>
  void for_each_passed(const Edge& edge, Use use) const {
    for_each_leaving(edge, use);
    for_each_argument(region_, edge, [&](std::size_t, const Argument& argument) {
      for_each_result({&argument.value, 1}, use);
    });
  }

  void note_edges();
  void note_uses(std::size_t at);
  void need(std::size_t value, std::size_t block);
  unsigned rarity_at(std::size_t at) const { return region_.blocks[block_of_[at]].rarity; }

  const Region& region_;
  std::vector<std::uint16_t> block_of_;
  std::vector<std::vector<std::uint16_t>> live_in_;
  /// The block that each inner edge leads to and the one that it comes from, sorted.
  std::vector<std::pair<std::uint16_t, std::uint16_t>> arcs_;
  /// Those for which it is worth having the value in a register.
  std::vector<Use> uses_{Use{}};
  std::vector<std::uint16_t> latest_use_;
  /// Inner ones after those around them.
  std::vector<Loop> loops_;
};

}  // namespace test65::jit::codegen
