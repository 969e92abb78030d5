#include "jit/x64/emitter.h"

#include <cstddef>

#include "jit/x64/edges.h"
#include "jit/x64/values.h"

namespace test65::jit::x64 {
namespace {

/// Writes the operations that touch memory, cycles and control.
class Emitter {
 public:
  Emitter(x86::Assembler& assembler, const Runtime& runtime, const Region& region)
      : assembler_(assembler),
        runtime_(runtime),
        region_(region),
        allocator_(assembler, region),
        values_(assembler, allocator_, region),
        edges_(assembler, runtime, region.blocks.size()) {
    detours_.reserve(region.edges.size());
  }

  void run() {
    for (block_ = 0; block_ < region_.blocks.size(); ++block_) {
      const Block& block = region_.blocks[block_];
      assembler_.bind(edges_.label_of(block_));
      allocator_.begin_block(block);
      for (std::size_t at = block.begin; at < block.end; ++at) {
        if (!region_.operations[at].live) continue;
        allocator_.begin_operation(at);
        write(region_.operations[at]);
        allocator_.end_operation();
      }
    }
    for (const Detour& detour : detours_) write_detour(detour);
  }

 private:
  /// A rare path: a call of the trap handler, an edge out of the region, or both.
  struct Detour {
    asmjit::Label start{};
    asmjit::Label back{};
    const Operation* trapped = nullptr;
    Register index = no_register;
    /// The byte to write, or where the one read goes.
    Location value{};
    Departure departure{};
  };

  Register use_index(const Operation& operation) {
    return operation.arguments[0].is_constant() ? no_register : allocator_.use(operation.arguments[0]);
  }

  static x86::Mem at(const x86::Gp& base, Register index, std::size_t offset, std::uint32_t size = 1) {
    const auto displacement = static_cast<std::int32_t>(offset);
    return index == no_register ? x86::ptr(base, displacement, size)
                                : x86::ptr(base, full(index), 0, displacement, size);
  }

  Departure departure_of(const Operation& operation) const {
    if (operation.edge == no_edge) return {};
    const Edge& edge = region_.edges[operation.edge];
    Departure departure{&edge, allocator_.locate(edge.pc)};
    for (std::size_t slot = 0; slot < slot_count; ++slot) departure.slots[slot] = allocator_.locate(edge.slots[slot]);
    return departure;
  }

  /// Jumps to a detour if the address has one of the traps. The caller binds the label that it returns to.
  asmjit::Label check_traps(const Operation& operation, Register index, std::uint8_t traps, const Location& value) {
    allocator_.release_flags();
    const Detour& detour = detours_.emplace_back(
        Detour{assembler_.newLabel(), assembler_.newLabel(), &operation, index, value, departure_of(operation)});
    assembler_.test(at(state_pointer, index, offsetof(cpu::State, traps) + operation.number), traps);
    assembler_.jnz(detour.start);
    return detour.back;
  }

  void read_through_window(Register result, Register index, unsigned offset) {
    constexpr std::size_t windows = offsetof(cpu::State, windows);
    if (index == no_register) {
      assembler_.mov(x86::rax, state_field(windows + sizeof(std::uintptr_t) * (offset >> cpu::window_shift), 8));
    } else {
      allocator_.release_flags();
      assembler_.lea(x86::eax, x86::ptr(full(index), static_cast<std::int32_t>(offset)));
      assembler_.shr(x86::eax, cpu::window_shift);
      assembler_.mov(x86::rax, x86::qword_ptr(state_pointer, x86::rax, 3, windows));
    }
    assembler_.movzx(low32(result), at(x86::rax, index, offset));
  }

  void write_read(const Operation& operation) {
    const Register index = use_index(operation);
    const Register result = allocator_.define();
    if (operation.code == Code::load) {
      assembler_.movzx(low32(result), at(state_pointer, index, operation.number, operation.type == Type::word ? 2 : 1));
    } else if (operation.code == Code::read_banked) {
      read_through_window(result, index, operation.number);
    } else {
      const asmjit::Label back = check_traps(operation, index, cpu::trap::read, {.reg = result});
      if (operation.is_banked) {
        read_through_window(result, index, operation.number);
      } else {
        assembler_.movzx(low32(result), at(state_pointer, index, offsetof(cpu::State, ram) + operation.number));
      }
      assembler_.bind(back);
    }
  }

  void write_store(const Operation& operation) {
    const Register index = use_index(operation);
    const asmjit::Operand value = allocator_.use_byte(operation.arguments[1]);
    if (operation.code == Code::store) {
      assembler_.emit(x86::Inst::kIdMov, at(state_pointer, index, operation.number), value);
      return;
    }
    const asmjit::Label back = check_traps(operation, index, cpu::trap::for_write(operation.purpose),
                                           allocator_.locate(operation.arguments[1]));
    assembler_.emit(x86::Inst::kIdMov, at(state_pointer, index, offsetof(cpu::State, ram) + operation.number), value);
    assembler_.bind(back);
  }

  /// Without changing the flags.
  void write_spend(const Operation& operation) {
    if (operation.code == Code::spend) {
      assembler_.movzx(x86::eax, low8(allocator_.use(operation.arguments[0])));
    } else {
      assembler_.lea(x86::eax, sum_of(allocator_, operation.arguments[0], operation.arguments[1]));
      assembler_.movzx(x86::eax, x86::ah);
    }
    assembler_.lea(clock_register, x86::ptr(clock_register, x86::rax));
  }

  void write_count(const Operation& operation) {
    allocator_.release_flags();
    assembler_.mov(x86::rax, state_field(operation.arguments[0].number(), 8));
    assembler_.inc(at(x86::rax, no_register, sizeof(std::uint64_t) * operation.number, 8));
  }

  /// Sends the edge's slots home ahead of the branch, if that overwrites nothing and leaves the edge nothing to do.
  bool prepare_direct_jump(const Edge& edge) {
    if (edge.kind != Edge::Kind::forward || edge.cycles != 0) return false;
    const auto is_away = [&](std::size_t slot) {
      return (edge.needed >> slot & 1) != 0 && allocator_.locate(edge.slots[slot]).reg != slot_homes[slot];
    };
    for (std::size_t slot = 0; slot < slot_count; ++slot) {
      if (is_away(slot) && !allocator_.is_free(slot_homes[slot])) return false;
    }
    for (std::size_t slot = 0; slot < slot_count; ++slot) {
      if (is_away(slot)) allocator_.copy_to(slot_homes[slot], edge.slots[slot]);
    }
    return true;
  }

  void write_branch(const Operation& operation) {
    const Edge& edge = region_.edges[operation.edge];
    const x86::CondCode is_set = values_.condition_of(operation.arguments[0]);
    const x86::CondCode leaves = operation.number != 0 ? is_set : x86::negateCond(is_set);
    if (prepare_direct_jump(edge)) {
      assembler_.j(leaves, edges_.label_of(edge.block));
    } else if (edge.kind == Edge::Kind::forward || edge.kind == Edge::Kind::loop) {
      const asmjit::Label stays = assembler_.newLabel();
      assembler_.short_().j(x86::negateCond(leaves), stays);
      edges_.write(departure_of(operation));
      assembler_.bind(stays);
    } else {
      detours_.push_back({.start = assembler_.newLabel(), .departure = departure_of(operation)});
      assembler_.j(leaves, detours_.back().start);
    }
  }

  void write(const Operation& operation) {
    switch (operation.code) {
      case Code::load:
      case Code::read_banked:
      case Code::read_trapped: write_read(operation); break;
      case Code::store:
      case Code::write_trapped: write_store(operation); break;
      case Code::spend:
      case Code::spend_crossing: write_spend(operation); break;
      case Code::count: write_count(operation); break;
      case Code::branch: write_branch(operation); break;
      case Code::jump: edges_.write(departure_of(operation), block_ + 1); break;
      default: values_.write(operation);
    }
  }

  void call_handler(const Detour& detour) {
    const Operation& operation = *detour.trapped;
    const std::uint32_t fixed = operation.number | static_cast<std::uint32_t>(operation.purpose) << 24;
    const bool writes = operation.code == Code::write_trapped;
    load(assembler_, x86::Gp::kIdAx, writes ? detour.value : Location{.constant = 0});
    assembler_.shl(x86::eax, 16);
    assembler_.lea(x86::eax, at(x86::rax, detour.index, fixed));
    assembler_.call(asmjit::Imm(writes ? runtime_.trapped_write : runtime_.trapped_read));
    if (!writes) assembler_.movzx(low32(detour.value.reg), x86::al);
  }

  void write_detour(const Detour& detour) {
    assembler_.bind(detour.start);
    if (detour.trapped != nullptr) {
      call_handler(detour);
      if (detour.departure.edge == nullptr) {
        assembler_.jmp(detour.back);
        return;
      }
      assembler_.test(x86::al, x86::al);
      assembler_.jz(detour.back);
    }
    edges_.write(detour.departure);
  }

  x86::Assembler& assembler_;
  const Runtime& runtime_;
  const Region& region_;
  Allocator allocator_;
  ValueWriter values_;
  EdgeWriter edges_;
  std::vector<Detour> detours_;
  std::size_t block_ = 0;
};

}  // namespace

void emit_region(x86::Assembler& assembler, const Runtime& runtime, const Region& region) {
  Emitter(assembler, runtime, region).run();
}

}  // namespace test65::jit::x64
