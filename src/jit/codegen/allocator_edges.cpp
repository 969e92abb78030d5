// The part of the Allocator that looks across edges.

#include <algorithm>

#include "jit/codegen/allocator.h"

namespace test65::jit::codegen {
namespace {

/// How many registers are left for the values that last less than a round, when a loop's own parameters get theirs,
/// then the other values that it uses, and then those that only pass through.
constexpr std::array<std::size_t, 3> working_registers = {2, 4, 5};

/// Hosts with two operands overwrite this argument with the result.
std::optional<Value> overwritten_by(const Operation& operation) {
  if (operation.code == Code::select) return operation.arguments[2];
  if (operation.code >= Code::add && operation.code <= Code::rotate_right) return operation.arguments[0];
  return std::nullopt;
}

}  // namespace

void Allocator::make_wishes() {
  const auto wish = [&](Value value, Wish wanted) {
    if (value.is_constant()) return;
    Wish& held = wishes_[value.operation()];
    if (held.reg == no_register && held.parameter == nobody) held = wanted;
  };
  const auto wish_along = [&](const Edge& edge) {
    for_each_argument(region_, edge, [&](std::size_t parameter, const Argument& argument) {
      wish(argument.value, {.parameter = static_cast<std::uint16_t>(parameter)});
    });
    for (std::size_t slot = 0; slot < slot_count && !edge.is_inner(); ++slot) {
      wish(edge.slots[slot], {convention_.slot_homes[slot]});
    }
  };
  for (const Edge& edge : region_.edges) {
    if (edge.kind == Edge::Kind::loop && !edge.is_unlikely) wish_along(edge);
  }
  for (std::size_t at = region_.operations.size(); at-- > 0;) {
    const Operation& operation = region_.operations[at];
    if (!operation.live) continue;
    if (const auto overwritten = overwritten_by(operation)) wish(*overwritten, wishes_[at]);
    if (operation.edge != no_edge && !region_.edges[operation.edge].is_unlikely)
      wish_along(region_.edges[operation.edge]);
  }
}

Register Allocator::wish_of(std::size_t value) const {
  // The parameters of a loop can wish for each other's places.
  constexpr int max_steps = 8;
  Wish wish = wishes_[value];
  for (int step = 0; step < max_steps && wish.parameter != nobody; ++step) wish = wishes_[wish.parameter];
  return wish.reg;
}

Place Allocator::source_of(const Argument& argument) const {
  return argument.field != 0 ? Place{Place::Kind::field, argument.field} : place_of(argument.value);
}

void Allocator::share_registers(std::size_t head, const std::vector<Expected>& expected,
                                std::vector<bool>& wants_register) const {
  std::vector<std::size_t> ranks;
  ranks.reserve(expected.size());
  for (const Expected& value : expected) {
    const bool is_parameter = value.value >= region_.blocks[head].begin;
    ranks.push_back(!liveness_.is_used_in_loop(value.value, head) ? 2 : is_parameter ? 0 : 1);
  }
  std::size_t left = convention_.allocatable.size();
  for (std::size_t rank = 0; rank < working_registers.size(); ++rank) {
    for (std::size_t at = 0; at < expected.size() && left > working_registers[rank]; ++at) {
      if (ranks[at] != rank || (rank == 2 && expected[at].is_spilled)) continue;
      wants_register[at] = true;
      --left;
    }
  }
}

/// As far as possible, values stay where they are.
void Allocator::choose_expected(const Edge& edge) {
  std::vector<Expected>& expected = expected_[edge.block].emplace();
  expected.reserve(region_.blocks[edge.block].parameters + liveness_.live_into(edge.block).size());
  for_each_argument(region_, edge, [&](std::size_t parameter, const Argument& argument) {
    const Register reg = argument.value.is_constant() ? no_register : locations_[argument.value.operation()].reg;
    expected.push_back({static_cast<std::uint16_t>(parameter), reg});
  });
  const std::size_t parameters = expected.size();
  for (const std::uint16_t value : liveness_.live_into(edge.block)) {
    expected.push_back({value, locations_[value].reg, locations_[value].is_spilled});
  }
  std::vector<bool> wants_register(expected.size());
  if (liveness_.is_loop_head(edge.block)) {
    share_registers(edge.block, expected, wants_register);
  } else {
    std::transform(expected.begin(), expected.end(), wants_register.begin(),
                   [](const Expected& value) { return value.reg != no_register || !value.is_spilled; });
  }

  std::bitset<max_registers> taken;
  const auto claim = [&](Register reg) { return reg != no_register && !taken[reg] && taken.set(reg).any(); };
  // From the end, so that a value which is also an argument keeps its register.
  for (std::size_t at = expected.size(); at-- > 0;) {
    if (!wants_register[at] || !claim(expected[at].reg)) expected[at].reg = no_register;
  }
  for (std::size_t at = 0; at < expected.size(); ++at) {
    Expected& value = expected[at];
    if (wants_register[at] && value.reg == no_register) {
      const Register wanted = wish_of(value.value);
      const auto spare =
          claim(wanted) ? &wanted : std::to_address(std::ranges::find_if(convention_.allocatable, claim));
      if (spare != std::to_address(convention_.allocatable.end())) value.reg = *spare;
    }
    value.is_spilled = value.is_spilled || value.reg == no_register;
    if (at < parameters) wishes_[value.value] = {value.reg};
  }
}

void Allocator::plan_arrival(const Edge& edge, std::vector<Move>& moves) {
  if (!expected_[edge.block]) choose_expected(edge);
  auto expected = expected_[edge.block].value().begin();
  const auto bring = [&](Place from, bool is_spilled) {
    if (expected->reg != no_register && from != Place::in(expected->reg))
      moves.push_back({Place::in(expected->reg), from});
    if (expected->is_spilled && !is_spilled && from != spill_of(expected->value)) {
      moves.push_back({spill_of(expected->value), from});
    }
    ++expected;
  };
  for_each_argument(region_, edge, [&](std::size_t, const Argument& argument) { bring(source_of(argument), false); });
  for (const std::size_t value : liveness_.live_into(edge.block)) {
    bring(place_of(Value::result_of(value)), locations_[value].is_spilled);
  }
}

}  // namespace test65::jit::codegen
