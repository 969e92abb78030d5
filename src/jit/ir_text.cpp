#include "jit/ir_text.h"

#include "base/format.h"
#include "cpu/disassembler.h"

namespace test65::jit {
namespace {

struct Spelling {
  std::string_view name;
  std::size_t arguments;
  bool has_number = false;
};

/// In the order of Code.
constexpr auto spellings = std::to_array<Spelling>({{"slot", 0},
                                                    {"add", 2},
                                                    {"sub", 2},
                                                    {"and", 2},
                                                    {"or", 2},
                                                    {"xor", 2},
                                                    {"add_with_carry", 3},
                                                    {"subtract_with_borrow", 3},
                                                    {"rotate_left", 2},
                                                    {"rotate_right", 2},
                                                    {"carry_out", 1},
                                                    {"overflow_out", 1},
                                                    {"any_set", 1, true},
                                                    {"equals", 1, true},
                                                    {"negate", 1},
                                                    {"select", 3},
                                                    {"join", 2},
                                                    {"low", 1},
                                                    {"high", 1},
                                                    {"index", 2},
                                                    {"load", 1, true},
                                                    {"read_banked", 1, true},
                                                    {"read_trapped", 1, true},
                                                    {"store", 2, true},
                                                    {"write_trapped", 2, true},
                                                    {"spend", 1},
                                                    {"spend_crossing", 2},
                                                    {"count", 1, true},
                                                    {"branch", 1, true},
                                                    {"jump", 0}});
static_assert(spellings.size() == static_cast<std::size_t>(Code::jump) + 1);

constexpr std::array<std::string_view, slot_count> slot_names = {"a", "x", "y", "s", "c", "v", "nz"};
constexpr std::array<std::string_view, 4> exit_names = {"dispatch", "wrong_bank", "step", "stuck"};

std::string text_of(Value value) {
  return value.is_constant() ? format("${:02X}", value.number()) : format("%{}", value.operation());
}

std::string text_of(const Edge& edge) {
  std::string text = edge.kind == Edge::Kind::link
                         ? format("link {}{}", text_of(edge.pc), edge.decimal ? " decimal" : "")
                     : edge.kind == Edge::Kind::exit || edge.kind == Edge::Kind::chain
                         ? format("exit {} {}", exit_names[static_cast<std::size_t>(edge.exit)], text_of(edge.pc))
                         : format("block {}", edge.block);
  text += format(", {:+} cycles,", edge.cycles);
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    if ((edge.needed >> slot & 1) != 0) text += format(" {}={}", slot_names[slot], text_of(edge.slots[slot]));
  }
  return text;
}

std::string text_of(const Operation& operation) {
  if (operation.code == Code::slot) return std::string(slot_names[operation.number]);
  const Spelling& spelling = spellings[static_cast<std::size_t>(operation.code)];
  std::string text(spelling.name);
  for (const Value argument : std::span(operation.arguments).first(spelling.arguments)) text += " " + text_of(argument);
  if (!spelling.has_number) return text;
  const bool is_in_ram =
      (operation.code == Code::load || operation.code == Code::store) && operation.number >= offsetof(cpu::State, ram);
  return text + (is_in_ram ? format(" ram+${:04X}", operation.number - offsetof(cpu::State, ram))
                           : format(" #${:X}", operation.number));
}

}  // namespace

std::string listing(std::span<const Node> nodes, const cpu::State& state) {
  std::string text;
  for (const Node& node : nodes) {
    cpu::Encoded instruction = cpu::encoded_at(state, node.pc);
    instruction.bytes[0] = node.opcode;
    text += format("  {}: {}{}\n", hex_address(node.pc), cpu::disassemble(state.variant, instruction),
                   node.decimal ? "  ; decimal" : "");
  }
  return text;
}

std::string listing(const Region& region) {
  std::string text;
  for (const Block& block : region.blocks) {
    text += format("block {}:\n", &block - region.blocks.data());
    for (std::size_t at = block.begin; at < block.end; ++at) {
      const Operation& operation = region.operations[at];
      if (!operation.live) continue;
      text += format("  {}{}{}\n", operation.type != Type::none ? format("%{} = ", at) : "", text_of(operation),
                     operation.edge != no_edge ? " -> " + text_of(region.edges[operation.edge]) : "");
    }
  }
  return text;
}

}  // namespace test65::jit
