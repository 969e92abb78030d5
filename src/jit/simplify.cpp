#include <algorithm>
#include <cstddef>
#include <optional>

#include "jit/ir.h"

namespace test65::jit {
namespace {

class Simplifier {
 public:
  explicit Simplifier(Region& region) : region_(region), replacements_(region.operations.size()) {
    for (std::size_t at = 0; at < replacements_.size(); ++at) replacements_[at] = Value::result_of(at);
    for (const Edge& edge : region.edges) {
      if (edge.is_inner() && region.blocks[edge.block].parameters > 0) passing_edges_.push_back(&edge);
    }
    std::ranges::sort(passing_edges_, {}, &Edge::block);
  }

  void run() {
    // Only a loop makes parameters before their arguments are known.
    if (std::ranges::count(region_.edges, Edge::Kind::loop, &Edge::kind) > 0) replace_parameters();
    for (const Block& block : region_.blocks) mark_effects(block);
    while (!newly_live_.empty()) {
      const std::size_t at = newly_live_.back();
      newly_live_.pop_back();
      mark_uses(at);
    }
  }

 private:
  Value replaced(Value value) const {
    while (!value.is_constant() && replacements_[value.operation()] != value) value = replacements_[value.operation()];
    return value;
  }

  template <typename Visit>
  void for_each_argument_of(std::size_t parameter, Visit visit) const {
    const auto block = std::ranges::upper_bound(region_.blocks, parameter, {}, &Block::begin) - 1;
    const auto number = static_cast<std::uint16_t>(block - region_.blocks.begin());
    for (auto edge = std::ranges::lower_bound(passing_edges_, number, {}, &Edge::block);
         edge != passing_edges_.end() && (*edge)->block == number; ++edge) {
      visit(region_.arguments_of(**edge)[parameter - block->begin]);
    }
  }

  /// Never a constant, since operations on the parameter have not been folded.
  std::optional<Value> only_value_of(std::size_t parameter) const {
    std::optional<Value> only;
    bool varies = false;
    for_each_argument_of(parameter, [&](const Argument& argument) {
      const Value value = replaced(argument.value);
      if (value == Value::result_of(parameter)) return;
      varies = varies || value.is_constant() || (only && only != value);
      only = value;
    });
    return varies ? std::nullopt : only;
  }

  void replace_parameters() {
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      for (const Block& block : region_.blocks) {
        for (std::size_t at = block.begin; at < block.begin + block.parameters; ++at) {
          const auto only = replacements_[at] == Value::result_of(at) ? only_value_of(at) : std::nullopt;
          if (only) replacements_[at] = *only;
          has_changed = has_changed || only;
        }
      }
    }
    for (Operation& operation : region_.operations) {
      for (Value& value : operation.arguments) value = replaced(value);
    }
    for (Argument& argument : region_.arguments) argument.value = replaced(argument.value);
    for (Edge& edge : region_.edges) {
      edge.pc = replaced(edge.pc);
      for (Value& value : edge.slots) value = replaced(value);
    }
  }

  void mark(std::size_t at) {
    if (!std::exchange(region_.operations[at].live, true)) newly_live_.push_back(at);
  }

  void mark_uses(std::size_t at) {
    const Operation& operation = region_.operations[at];
    const auto use = [this](std::size_t used) { mark(used); };
    for_each_result(operation.arguments, use);
    if (operation.edge != no_edge) for_each_leaving(region_.edges[operation.edge], use);
    if (operation.code == Code::parameter) {
      for_each_argument_of(at, [&](const Argument& argument) { for_each_result({&argument.value, 1}, use); });
    }
  }

  static bool may_read(const Operation& load, const Operation& store) {
    const auto is_fixed = [](const Operation& access) { return access.arguments[0].is_constant(); };
    if (is_fixed(load) && is_fixed(store)) return load.number == store.number;
    return std::min(load.number, store.number) >= offsetof(cpu::State, ram);
  }

  /// All but the stores that another overwrites before anything can look.
  void mark_effects(const Block& block) {
    later_stores_.clear();
    for (std::size_t at = block.end; at-- > block.begin;) {
      const Operation& operation = region_.operations[at];
      const Code code = operation.code;
      if (code == Code::store || code == Code::store_word) {
        const auto overwrites = [&](const Operation* later) {
          return later->code == code && later->number == operation.number &&
                 later->arguments[0] == operation.arguments[0];
        };
        if (std::ranges::any_of(later_stores_, overwrites)) continue;
        later_stores_.push_back(&operation);
      } else if (code == Code::load) {
        std::erase_if(later_stores_, [&](const Operation* later) { return may_read(operation, *later); });
      } else if (operation.edge != no_edge || (code >= Code::read_banked && code <= Code::write_trapped)) {
        later_stores_.clear();
      }
      if (has_effect(code)) mark(at);
    }
  }

  Region& region_;
  std::vector<Value> replacements_;
  /// Those with arguments, by the block that they lead to.
  std::vector<const Edge*> passing_edges_;
  std::vector<std::size_t> newly_live_;
  std::vector<const Operation*> later_stores_;
};

}  // namespace

void simplify(Region& region) { Simplifier(region).run(); }

}  // namespace test65::jit
