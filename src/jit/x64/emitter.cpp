#include <cstddef>

#include "jit/codegen/handlers.h"
#include "jit/codegen/region_writer.h"
#include "jit/x64/values.h"

namespace test65::jit {
namespace x64 {
namespace {

using codegen::Condition;

/// Writes the operations that touch memory, cycles and control.
class Emitter final : public codegen::RegionWriter {
 public:
  Emitter(x86::Assembler& assembler, const codegen::Runtime& runtime, const Region& region)
      : RegionWriter(assembler, convention, region),
        assembler_(assembler),
        runtime_(runtime),
        region_(region),
        values_(assembler, allocator(), region) {}

 private:
  void move(Place to, Place from) override {
    const bool spills = to.kind == Place::Kind::spill;
    if (spills && from.kind == Place::Kind::constant) {
      assembler_.mov(spill_slot(to.number), from.number);
      return;
    }
    const auto source = static_cast<Register>(from.number);
    const Register spilled = from.kind == Place::Kind::reg ? source : Register{x86::Gp::kIdAx};
    const Register target = spills ? spilled : static_cast<Register>(to.number);
    switch (from.kind) {
      case Place::Kind::reg:
        if (source != target) assembler_.mov(low32(target), low32(source));
        break;
      case Place::Kind::spill: assembler_.mov(low32(target), spill_slot(from.number)); break;
      case Place::Kind::constant: assembler_.mov(low32(target), from.number); break;
      case Place::Kind::condition: assembler_.set(x86::CondCode(from.number), low8(target)); break;
      case Place::Kind::field: assembler_.movzx(low32(target), state_field(from.number, 1)); break;
    }
    if (spills) assembler_.mov(spill_slot(to.number), low32(target));
  }

  Condition test(Value bit) override { return Condition(values_.test(bit)); }
  Condition opposite(Condition condition) const override {
    return Condition(x86::negateCond(x86::CondCode(condition)));
  }
  void jump(const asmjit::Label& target) override { assembler_.jmp(target); }
  void jump_if(Condition condition, const asmjit::Label& target) override {
    assembler_.j(x86::CondCode(condition), target);
  }

  Condition add_cycles(std::int32_t cycles) override {
    assembler_.add(clock_register, cycles);
    return Condition(x86::CondCode::kGE);
  }

  void add_to(Register reg, Type type, unsigned number) override {
    if (type == Type::byte) assembler_.add(low8(reg), static_cast<std::int8_t>(number));
    if (type == Type::word) assembler_.add(low16(reg), number);
  }

  void leave(const Edge& edge) override {
    if (edge.kind == Edge::Kind::loop || edge.kind == Edge::Kind::chain) {
      assembler_.jmp(asmjit::Imm(runtime_.dispatch + edge.other_region));
      return;
    }
    if (edge.cycles != 0 || edge.kind == Edge::Kind::link) add_cycles(edge.cycles);
    if (edge.kind == Edge::Kind::exit) {
      assembler_.mov(x86::eax, static_cast<unsigned>(edge.exit));
      assembler_.jmp(asmjit::Imm(runtime_.leave));
    } else if (edge.is_unlikely) {
      assembler_.jmp(asmjit::Imm(runtime_.link[edge.decimal ? 1 : 0]));
    } else {
      write_link(assembler_, runtime_, edge.decimal);
    }
  }

  Register use_index(const Operation& operation) {
    return operation.arguments[0].is_constant() ? no_register : allocator().use(operation.arguments[0]);
  }

  static x86::Mem at(const x86::Gp& base, Register index, std::size_t offset, std::uint32_t size = 1) {
    const auto displacement = static_cast<std::int32_t>(offset);
    return index == no_register ? x86::ptr(base, displacement, size)
                                : x86::ptr(base, full(index), 0, displacement, size);
  }

  /// Leaves the access in EAX, but for its value.
  void describe_access(const Operation& operation, Register index) {
    const std::uint32_t fixed = operation.number + codegen::purpose_bits(operation.purpose);
    if (index == no_register) {
      assembler_.mov(x86::eax, fixed << 8);
    } else {
      assembler_.lea(x86::eax, at(full(index), no_register, fixed));
      assembler_.shl(x86::eax, 8);
    }
  }

  void jump_if_trapped(const Operation& operation, Register index, const asmjit::Label& detour) {
    assembler_.test(at(state_pointer, index, offsetof(cpu::State, traps) + operation.number),
                    static_cast<std::int8_t>(operation.traps));
    assembler_.jnz(detour);
  }

  void read_through_window(Register result, Register index, unsigned offset) {
    constexpr std::size_t windows = offsetof(cpu::State, windows);
    if (index == no_register) {
      assembler_.mov(x86::rax, state_field(windows + sizeof(std::uintptr_t) * (offset >> cpu::window_shift), 8));
    } else {
      allocator().release_flags();
      assembler_.lea(x86::eax, x86::ptr(full(index), static_cast<std::int32_t>(offset)));
      assembler_.shr(x86::eax, cpu::window_shift);
      assembler_.mov(x86::rax, x86::qword_ptr(state_pointer, x86::rax, 3, windows));
    }
    assembler_.movzx(low32(result), at(x86::rax, index, offset));
  }

  void write_load(const Operation& operation) {
    const Register index = use_index(operation);
    const bool is_word = operation.type == Type::word;
    if (index == no_register && !is_word && allocator().define_in_field(operation.number)) return;
    assembler_.movzx(low32(allocator().define()), at(state_pointer, index, operation.number, is_word ? 2 : 1));
  }

  void write_read(const Operation& operation) {
    const Register index = use_index(operation);
    const Register result = allocator().define();
    if (operation.code == Code::read_banked) {
      read_through_window(result, index, operation.number);
      return;
    }
    allocator().release_flags();
    const asmjit::Label back = assembler_.newLabel();
    jump_if_trapped(operation, index, out_of_line([=, this, &operation] {
                      describe_access(operation, index);
                      assembler_.call(asmjit::Imm(runtime_.trapped_read));
                      assembler_.mov(low32(result), x86::eax);
                      assembler_.jmp(back);
                    }));
    if (operation.is_banked) {
      read_through_window(result, index, operation.number);
    } else {
      assembler_.movzx(low32(result), at(state_pointer, index, offsetof(cpu::State, ram) + operation.number));
    }
    assembler_.bind(back);
  }

  void write_store(const Operation& operation) {
    const Register index = use_index(operation);
    const Value value = operation.arguments[1];
    const Place place = allocator().place_of(value);
    if (operation.code == Code::store_word) {
      assembler_.mov(at(state_pointer, index, operation.number, 2), static_cast<std::int16_t>(value.number()));
    } else if (place.kind == Place::Kind::condition) {
      assembler_.set(x86::CondCode(place.number), at(state_pointer, index, operation.number));
    } else {
      assembler_.emit(x86::Inst::kIdMov, at(state_pointer, index, operation.number), values_.use_byte(value));
    }
  }

  void write_trapped_store(const Operation& operation) {
    const Register index = use_index(operation);
    const asmjit::Operand value = values_.use_byte(operation.arguments[1]);
    allocator().release_flags();
    const Departure departure = operation.edge != no_edge ? plan(region_.edges[operation.edge]) : Departure();
    const asmjit::Label back = assembler_.newLabel();
    jump_if_trapped(operation, index, out_of_line([=, this, &operation] {
                      describe_access(operation, index);
                      assembler_.emit(x86::Inst::kIdMov, x86::al, value);
                      assembler_.call(asmjit::Imm(runtime_.trapped_write));
                      if (departure.edge == nullptr) return jump(back);
                      assembler_.test(x86::eax, x86::eax);
                      assembler_.jz(back);
                      depart(departure);
                    }));
    assembler_.emit(x86::Inst::kIdMov, at(state_pointer, index, offsetof(cpu::State, ram) + operation.number), value);
    assembler_.bind(back);
  }

  /// Without changing the flags.
  void write_spend(Value cycles) {
    Register count = allocator().use(cycles);
    if (region_.operations[cycles.operation()].type == Type::bit) {
      assembler_.movzx(x86::eax, low8(std::exchange(count, x86::Gp::kIdAx)));
    }
    assembler_.lea(clock_register, x86::ptr(clock_register, full(count)));
  }

  void write_crossing(Value word, Value byte) {
    if (word.is_constant()) std::swap(word, byte);
    const Register base = allocator().use(word);
    const Register index = byte.is_constant() ? no_register : allocator().use(byte);
    if (allocator().flags_are_needed()) {
      assembler_.movzx(x86::eax, low8(base));
      assembler_.lea(x86::eax, at(x86::rax, index, byte.is_constant() ? byte.number() : 0));
      assembler_.movzx(x86::eax, x86::ah);
      assembler_.lea(clock_register, x86::ptr(clock_register, x86::rax));
      return;
    }
    allocator().release_flags();
    if (byte.is_constant()) {
      assembler_.cmp(low8(base), static_cast<std::int8_t>(0x100 - byte.number()));
      assembler_.sbb(clock_register, -1);
    } else {
      assembler_.mov(x86::eax, low32(base));
      assembler_.add(x86::al, low8(index));
      assembler_.adc(clock_register, 0);
    }
  }

  void write_count(const Operation& operation) {
    const Value amount = operation.arguments[1];
    const asmjit::Operand addend =
        amount.is_constant() ? asmjit::Operand(asmjit::Imm(amount.number())) : full(allocator().use(amount));
    allocator().release_flags();
    const unsigned field = operation.arguments[0].number();
    if (field != 0) assembler_.mov(x86::rax, state_field(field, 8));
    assembler_.emit(x86::Inst::kIdAdd,
                    at(field != 0 ? x86::rax : state_pointer, no_register, sizeof(std::uint64_t) * operation.number, 8),
                    addend);
  }

  void write_open_call(const Operation& operation) {
    const unsigned site = operation.arguments[1].number();
    const x86::Mem open =
        x86::ptr(state_pointer, full(allocator().use(operation.arguments[0])), 1, offsetof(cpu::State, open_calls), 2);
    allocator().release_flags();
    const x86::Gp old = full(allocator().borrow());
    const x86::Gp sums = full(allocator().borrow());
    assembler_.lea(x86::rax, x86::ptr(clock_register, static_cast<std::int32_t>(operation.number)));
    assembler_.add(x86::rax, state_field(offsetof(cpu::State, clock_start), 8));
    assembler_.mov(sums, state_field(offsetof(cpu::State, call_cycles), 8));
    assembler_.movzx(old.r32(), open);
    assembler_.mov(open, static_cast<std::int16_t>(site));
    assembler_.add(x86::qword_ptr(sums, old, 3), x86::rax);
    if (site != 0) assembler_.sub(at(sums, no_register, sizeof(std::uint64_t) * site, 8), x86::rax);
  }

  void write(const Operation& operation) override {
    switch (operation.code) {
      case Code::open_call: write_open_call(operation); break;
      case Code::load: write_load(operation); break;
      case Code::read_banked:
      case Code::read_trapped: write_read(operation); break;
      case Code::store:
      case Code::store_word: write_store(operation); break;
      case Code::write_trapped: write_trapped_store(operation); break;
      case Code::spend: write_spend(operation.arguments[0]); break;
      case Code::spend_crossing: write_crossing(operation.arguments[0], operation.arguments[1]); break;
      case Code::count: write_count(operation); break;
      default: values_.write(operation);
    }
  }

  x86::Assembler& assembler_;
  const codegen::Runtime& runtime_;
  const Region& region_;
  ValueWriter values_;
};

}  // namespace
}  // namespace x64

bool codegen::emit_region(asmjit::CodeHolder& code, const Runtime& runtime, const Region& region) {
  asmjit::x86::Assembler assembler(&code);
  return x64::Emitter(assembler, runtime, region).run();
}

}  // namespace test65::jit
