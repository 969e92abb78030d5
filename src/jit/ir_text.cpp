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
constexpr auto spellings = std::to_array<Spelling>({{"parameter", 0},
                                                    {"add", 2},
                                                    {"sub", 2},
                                                    {"and", 2},
                                                    {"or", 2},
                                                    {"xor", 2},
                                                    {"shift_left", 1, true},
                                                    {"shift_right", 1, true},
                                                    {"add_with_carry", 3},
                                                    {"subtract_with_borrow", 3},
                                                    {"rotate_left", 2},
                                                    {"rotate_right", 2},
                                                    {"carry_out", 1},
                                                    {"overflow_out", 1},
                                                    {"any_set", 1, true},
                                                    {"equals", 1, true},
                                                    {"at_least", 1, true},
                                                    {"negate", 1},
                                                    {"select", 3},
                                                    {"page", 1},
                                                    {"join", 2},
                                                    {"low", 1},
                                                    {"high", 1},
                                                    {"index", 2},
                                                    {"offset", 2},
                                                    {"load", 1, true},
                                                    {"read_banked", 1, true},
                                                    {"read_trapped", 1, true},
                                                    {"store", 2, true},
                                                    {"store_word", 2, true},
                                                    {"write_trapped", 2, true},
                                                    {"spend", 1},
                                                    {"spend_crossing", 2},
                                                    {"count", 2, true},
                                                    {"open_call", 2, true},
                                                    {"branch", 1, true},
                                                    {"jump", 0}});
static_assert(spellings.size() == static_cast<std::size_t>(Code::jump) + 1);

constexpr std::array<std::string_view, slot_count> slot_names = {"a", "x", "y", "s", "c", "nz"};
constexpr std::array<std::string_view, 6> exit_names = {"dispatch", "wrong_bank",  "step",
                                                        "stuck",    "far_pointer", "stack_wraps"};

std::string text_of(Value value) {
  return value.is_constant() ? format("${:02X}", value.number()) : format("%{}", value.operation());
}

std::string text_of(Value value, unsigned step) { return text_of(value) + (step != 0 ? format("+${:02X}", step) : ""); }

std::string text_of_field(std::uint32_t field) {
  return field >= offsetof(cpu::State, ram) ? format("ram+${:04X}", field - offsetof(cpu::State, ram))
                                            : format("#${:X}", field);
}

std::string text_of(const Region& region, const Edge& edge) {
  const std::string pc = text_of(edge.pc, edge.pc_step);
  std::string text = edge.is_inner() ? format("block {}", edge.block)
                     : edge.kind == Edge::Kind::link
                         ? format("link {}{}", pc, edge.decimal ? " decimal" : "")
                         : format("exit {} {}", exit_names[static_cast<std::size_t>(edge.exit)], pc);
  text += format(", {:+} cycles,", edge.cycles);
  for_each_argument(region, edge, [&](std::size_t parameter, const Argument& argument) {
    text += format(" %{}={}", parameter, argument.field != 0 ? text_of_field(argument.field) : text_of(argument.value));
  });
  for (std::size_t slot = 0; slot < slot_count && edge.can_leave(); ++slot) {
    text += format(" {}={}", slot_names[slot], text_of(edge.slots[slot], slot == stack_slot ? edge.stack_step : 0));
  }
  return text;
}

std::string text_of(const Operation& operation) {
  const Spelling& spelling = spellings[static_cast<std::size_t>(operation.code)];
  std::string text(spelling.name);
  for (const Value argument : std::span(operation.arguments).first(spelling.arguments)) text += " " + text_of(argument);
  if (!spelling.has_number) return text;
  const bool is_field =
      operation.code == Code::load || operation.code == Code::store || operation.code == Code::store_word;
  return text + " " + (is_field ? text_of_field(operation.number) : format("#${:X}", operation.number));
}

}  // namespace

std::string listing(std::span<const Node> nodes, const cpu::State& state) {
  std::string text;
  for (const Node& node : nodes) {
    if (node.is_empty) continue;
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
    text += format("block {}:{}\n", &block - region.blocks.data(), block.rarity > 0 ? " rare" : "");
    for (std::size_t at = block.begin; at < block.end; ++at) {
      const Operation& operation = region.operations[at];
      if (!operation.live) continue;
      text += format("  {}{}{}\n", operation.type != Type::none ? format("%{} = ", at) : "",
                     at < slot_count ? std::string(slot_names[at]) : text_of(operation),
                     operation.edge != no_edge ? " -> " + text_of(region, region.edges[operation.edge]) : "");
    }
  }
  return text;
}

}  // namespace test65::jit
