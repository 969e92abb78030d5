#include <cstddef>

#include "jit/a64/immediates.h"
#include "jit/a64/values.h"
#include "jit/codegen/handlers.h"
#include "jit/codegen/region_writer.h"

namespace test65::jit {
namespace a64 {
namespace {

using codegen::Condition;

/// What a load or store adds to its base: a register, or else a small constant.
struct Displacement {
  arm::Mem from(const arm::GpX& base) const {
    return index ? arm::ptr(base, index->x()) : arm::ptr(base, static_cast<std::int32_t>(constant));
  }

  std::optional<arm::GpW> index{};
  std::uint32_t constant = 0;
};

/// Writes the operations that touch memory, cycles and control. Only edges change the flags, so a carry stays there
/// from one sum to the next.
class Emitter final : public codegen::RegionWriter {
 public:
  Emitter(arm::Assembler& assembler, const codegen::Runtime& runtime, const Region& region)
      : RegionWriter(assembler, convention, region),
        assembler_(assembler),
        runtime_(runtime),
        region_(region),
        values_(assembler, allocator(), region) {}

 private:
  void move(Place to, Place from) override {
    const bool spills = to.kind == Place::Kind::spill;
    const arm::GpW spilled = from.kind == Place::Kind::reg ? arm::w(from.number) : scratch;
    const arm::GpW target = spills ? spilled : arm::w(to.number);
    switch (from.kind) {
      case Place::Kind::reg:
        if (target.id() != from.number) assembler_.mov(target, arm::w(from.number));
        break;
      case Place::Kind::spill: assembler_.ldr(target, spill_slot(from.number)); break;
      case Place::Kind::constant: assembler_.mov(target, from.number); break;
      case Place::Kind::condition: assembler_.cset(target, arm::CondCode(from.number)); break;
      case Place::Kind::field: assembler_.ldrb(target, in_state(std::nullopt, from.number)); break;
    }
    if (spills) assembler_.str(target, spill_slot(to.number));
  }

  Condition test(Value bit) override { return Condition(values_.test(bit)); }
  Condition opposite(Condition condition) const override {
    return Condition(arm::negateCond(arm::CondCode(condition)));
  }
  void jump(const asmjit::Label& target) override { assembler_.b(target); }
  void jump_if(Condition condition, const asmjit::Label& target) override {
    assembler_.b(arm::CondCode(condition), target);
  }

  Condition add_cycles(std::int32_t cycles) override {
    const auto magnitude = static_cast<std::uint32_t>(std::abs(cycles));
    assembler_.emit(cycles < 0 ? arm::Inst::kIdSubs : arm::Inst::kIdAdds, clock_register, clock_register,
                    arithmetic_operand(assembler_, magnitude, scratch.x()));
    return Condition(arm::CondCode::kGE);
  }

  void add_to(Register reg, Type type, unsigned number) override {
    add_number(assembler_, arm::w(reg), arm::w(reg), number);
    assembler_.and_(arm::w(reg), arm::w(reg), type == Type::word ? 0xFFFF : 0xFF);
  }

  void leave(const Edge& edge) override {
    if (edge.kind == Edge::Kind::loop || edge.kind == Edge::Kind::chain) {
      assembler_.b(asmjit::Imm(runtime_.dispatch + edge.other_region));
      return;
    }
    if (edge.cycles != 0 || edge.kind == Edge::Kind::link) add_cycles(edge.cycles);
    if (edge.kind == Edge::Kind::exit) {
      assembler_.mov(scratch, static_cast<unsigned>(edge.exit));
      assembler_.b(asmjit::Imm(runtime_.leave));
    } else if (edge.is_unlikely) {
      assembler_.b(asmjit::Imm(runtime_.link[edge.decimal ? 1 : 0]));
    } else {
      write_link(assembler_, edge.decimal);
    }
  }

  std::optional<arm::GpW> use_index(const Operation& operation) {
    if (operation.arguments[0].is_constant()) return std::nullopt;
    return values_.use(operation.arguments[0]);
  }

  /// It may be in the first scratch register.
  Displacement displace(const std::optional<arm::GpW>& index, std::uint32_t offset, std::uint32_t size = 1) {
    if (index && offset == 0) return {index};
    if (!index && offset < immediate_limit && offset % size == 0) return {.constant = offset};
    if (index) {
      add_number(assembler_, scratch, *index, offset);
    } else {
      assembler_.mov(scratch, offset);
    }
    return {scratch};
  }

  /// From the nearest base register.
  arm::Mem in_state(const std::optional<arm::GpW>& index, std::uint32_t offset, std::uint32_t size = 1) {
    constexpr std::uint32_t ram = offsetof(cpu::State, ram);
    constexpr std::uint32_t traps = offsetof(cpu::State, traps);
    if (offset >= traps) return displace(index, offset - traps, size).from(traps_pointer);
    if (offset >= ram) return displace(index, offset - ram, size).from(ram_pointer);
    return displace(index, offset, size).from(state_pointer);
  }

  /// Leaves the handler's answer in the first scratch register.
  void call_handler(std::uint64_t routine, const Operation& access, const Displacement& address,
                    const arm::GpW& value) {
    const std::uint32_t fixed = address.constant + codegen::purpose_bits(access.purpose);
    if (address.index) {
      add_number(assembler_, scratch, *address.index, fixed);
    } else {
      assembler_.mov(scratch, fixed);
    }
    assembler_.orr(scratch, value, scratch, arm::lsl(8));
    assembler_.bl(asmjit::Imm(routine));
  }

  /// In the second scratch register.
  void keep_only_traps_of(const Operation& access) {
    assembler_.emit(arm::Inst::kIdAnd, second_scratch, second_scratch,
                    mask_operand(assembler_, access.traps, Type::byte, third_scratch));
  }

  void read_through_window(const arm::GpW& result, const Operation& operation, const Displacement& address) {
    constexpr std::int32_t windows = offsetof(cpu::State, windows);
    const arm::GpX window = second_scratch.x();
    if (address.index && !operation.arguments[0].is_constant()) {
      assembler_.lsr(second_scratch, *address.index, cpu::window_shift);
      assembler_.add(window, state_pointer, window, arm::lsl(3));
      assembler_.ldr(window, arm::ptr(window, windows));
    } else {
      assembler_.ldr(window, state_field(windows + sizeof(std::uintptr_t) * (operation.number >> cpu::window_shift)));
    }
    assembler_.ldrb(result, address.from(window));
  }

  void write_load(const Operation& operation) {
    const std::optional<arm::GpW> index = use_index(operation);
    const arm::GpW result = values_.define();
    if (operation.type == Type::word) {
      assembler_.ldrh(result, in_state(index, operation.number, 2));
    } else {
      assembler_.ldrb(result, in_state(index, operation.number));
    }
  }

  void write_read(const Operation& operation) {
    const std::optional<arm::GpW> index = use_index(operation);
    const arm::GpW result = values_.define();
    const Displacement address = displace(index, operation.number);
    if (operation.code == Code::read_banked) {
      read_through_window(result, operation, address);
      return;
    }
    const asmjit::Label back = assembler_.newLabel();
    assembler_.ldrb(second_scratch, address.from(traps_pointer));
    // TBNZ would not reach the end of a large region.
    keep_only_traps_of(operation);
    assembler_.cbnz(second_scratch, out_of_line([=, this, &operation] {
                      call_handler(runtime_.trapped_read, operation, address, arm::wzr);
                      assembler_.mov(result, scratch);
                      jump(back);
                    }));
    if (operation.is_banked) {
      read_through_window(result, operation, address);
    } else {
      assembler_.ldrb(result, address.from(ram_pointer));
    }
    assembler_.bind(back);
  }

  void write_store(const Operation& operation) {
    const std::optional<arm::GpW> index = use_index(operation);
    const arm::GpW value = values_.use_or_zero(operation.arguments[1]);
    if (operation.code == Code::store_word) {
      assembler_.strh(value, in_state(index, operation.number, 2));
    } else {
      assembler_.strb(value, in_state(index, operation.number));
    }
  }

  /// A byte that is written seldom has any trap, so which ones it has is looked at out of line.
  void write_trapped_store(const Operation& operation) {
    const std::optional<arm::GpW> index = use_index(operation);
    const arm::GpW value = values_.use_or_zero(operation.arguments[1]);
    const Departure departure = operation.edge != no_edge ? plan(region_.edges[operation.edge]) : Departure();
    const Displacement address = displace(index, operation.number);
    const asmjit::Label untrapped = assembler_.newLabel();
    const asmjit::Label back = assembler_.newLabel();
    assembler_.ldrb(second_scratch, address.from(traps_pointer));
    assembler_.cbnz(second_scratch, out_of_line([=, this, &operation] {
                      keep_only_traps_of(operation);
                      assembler_.cbz(second_scratch, untrapped);
                      call_handler(runtime_.trapped_write, operation, address, value);
                      if (departure.edge == nullptr) return jump(back);
                      assembler_.cbz(scratch, back);
                      depart(departure);
                    }));
    assembler_.bind(untrapped);
    assembler_.strb(value, address.from(ram_pointer));
    assembler_.bind(back);
  }

  void write_crossing(Value word, Value byte) {
    if (word.is_constant()) std::swap(word, byte);
    const arm::GpW base = values_.use(word);
    if (byte.is_constant()) {
      assembler_.and_(scratch, base, 0xFF);
      assembler_.add(scratch, scratch, byte.number());
    } else {
      assembler_.add(scratch, values_.use(byte), base, arm::uxtb(0));
    }
    assembler_.add(clock_register, clock_register, scratch.x(), arm::lsr(8));
  }

  void write_count(const Operation& operation) {
    const Value amount = operation.arguments[1];
    const asmjit::Operand addend =
        amount.is_constant() ? asmjit::Operand(asmjit::Imm(amount.number())) : values_.use(amount).x();
    const arm::GpX counts = second_scratch.x();
    const arm::GpX count = third_scratch.x();
    constexpr std::uint32_t size = sizeof(std::uint64_t);
    const unsigned field = operation.arguments[0].number();
    if (field != 0) assembler_.ldr(counts, state_field(field));
    const arm::Mem element =
        displace(std::nullopt, size * operation.number, size).from(field != 0 ? counts : state_pointer);
    assembler_.ldr(count, element);
    assembler_.emit(arm::Inst::kIdAdd, count, count, addend);
    assembler_.str(count, element);
  }

  void write_open_call(const Operation& operation) {
    const arm::GpX s = arm::x(allocator().use(operation.arguments[0]));
    const arm::GpX now = arm::x(allocator().borrow());
    const arm::GpX site = arm::x(allocator().borrow());
    const arm::GpX base = second_scratch.x();
    const arm::GpX number = third_scratch.x();
    assembler_.ldr(now, state_field(offsetof(cpu::State, clock_start)));
    assembler_.add(now, now, clock_register);
    assembler_.mov(number, static_cast<std::int32_t>(operation.number));
    assembler_.add(now, now, number);
    assembler_.add(base, state_pointer, s, arm::lsl(1));
    assembler_.ldrh(site.w(), arm::ptr(base, offsetof(cpu::State, open_calls)));
    assembler_.mov(number, operation.arguments[1].number());
    assembler_.strh(number.w(), arm::ptr(base, offsetof(cpu::State, open_calls)));
    assembler_.ldr(base, state_field(offsetof(cpu::State, call_cycles)));
    for (const bool is_old : {true, false}) {
      if (!is_old) assembler_.mov(site, operation.arguments[1].number());
      assembler_.ldr(number, arm::ptr(base, site, arm::lsl(3)));
      assembler_.emit(is_old ? arm::Inst::kIdAdd : arm::Inst::kIdSub, number, number, now);
      assembler_.str(number, arm::ptr(base, site, arm::lsl(3)));
    }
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
      case Code::spend: assembler_.add(clock_register, clock_register, values_.use(operation.arguments[0]).x()); break;
      case Code::spend_crossing: write_crossing(operation.arguments[0], operation.arguments[1]); break;
      case Code::count: write_count(operation); break;
      default: values_.write(operation);
    }
  }

  arm::Assembler& assembler_;
  const codegen::Runtime& runtime_;
  const Region& region_;
  ValueWriter values_;
};

/// A conditional branch reaches 1 MB. A region that needs more is too large, which is no internal error.
class ReachCheck final : public asmjit::ErrorHandler {
 public:
  void handleError(asmjit::Error error, const char* message, asmjit::BaseEmitter* origin) override {
    constexpr std::size_t reach = 1 << 20;
    if (error == asmjit::kErrorInvalidDisplacement && origin->code()->codeSize() >= reach) {
      all_reach = false;
    } else {
      origin->code()->errorHandler()->handleError(error, message, origin);
    }
  }

  bool all_reach = true;
};

}  // namespace
}  // namespace a64

bool codegen::emit_region(asmjit::CodeHolder& code, const Runtime& runtime, const Region& region) {
  a64::ReachCheck branches;
  asmjit::a64::Assembler assembler(&code);
  assembler.setErrorHandler(&branches);
  return a64::Emitter(assembler, runtime, region).run() && branches.all_reach;
}

}  // namespace test65::jit
