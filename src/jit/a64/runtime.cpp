// The crossings between C++ and compiled code.

#include <cstddef>

#include "jit/a64/immediates.h"
#include "jit/codegen/handlers.h"

namespace test65::jit {
namespace a64 {
namespace {

using Pair = std::array<Register, 2>;

/// Pushed in pairs, which keeps SP a multiple of 16.
constexpr std::array<Pair, 1> frame_record = {{{29, 30}}};
constexpr std::array<Pair, 5> callee_saved = {{{19, 20}, {21, 22}, {23, 24}, {25, 26}, {27, 28}}};
/// X17 holds the flags by then.
constexpr std::array<Pair, 9> caller_saved = {
    {{0, 1}, {2, 3}, {4, 5}, {6, 7}, {8, 9}, {10, 11}, {12, 13}, {14, 15}, {17, 30}}};

/// The spill slots, and then the address of the caller's clock.
constexpr std::int32_t clock_address_offset = 4 * codegen::spill_count;
constexpr std::int32_t frame_size = clock_address_offset + 16;
static_assert(frame_size % 16 == 0);

using EnterFunction = Exit (*)(cpu::State* state, std::uint64_t code, std::int64_t* clock);

void push_all(arm::Assembler& assembler, std::span<const Pair> pairs) {
  assembler.sub(arm::sp, arm::sp, 16 * pairs.size());
  for (std::size_t at = 0; at < pairs.size(); ++at) {
    assembler.stp(arm::x(pairs[at][0]), arm::x(pairs[at][1]), arm::ptr(arm::sp, static_cast<std::int32_t>(16 * at)));
  }
}

void pop_all(arm::Assembler& assembler, std::span<const Pair> pairs) {
  for (std::size_t at = 0; at < pairs.size(); ++at) {
    assembler.ldp(arm::x(pairs[at][0]), arm::x(pairs[at][1]), arm::ptr(arm::sp, static_cast<std::int32_t>(16 * at)));
  }
  assembler.add(arm::sp, arm::sp, 16 * pairs.size());
}

void emit_enter(arm::Assembler& assembler, const codegen::Runtime& runtime) {
  push_all(assembler, frame_record);
  assembler.mov(arm::x29, arm::sp);
  push_all(assembler, callee_saved);
  assembler.sub(arm::sp, arm::sp, frame_size);
  assembler.str(arm::x2, arm::ptr(arm::sp, clock_address_offset));
  assembler.ldr(clock_register, arm::ptr(arm::x2));
  assembler.mov(state_pointer, arm::x0);
  add_number(assembler, ram_pointer, state_pointer, offsetof(cpu::State, ram));
  add_number(assembler, traps_pointer, state_pointer, offsetof(cpu::State, traps));
  assembler.mov(links_pointer, runtime.links);
  assembler.mov(cache_pointer, runtime.dispatch);
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    assembler.emit(slot_types[slot] == Type::word ? arm::Inst::kIdLdrh : arm::Inst::kIdLdrb,
                   arm::w(convention.slot_homes[slot]), state_field(codegen::slot_fields[slot]));
  }
  assembler.br(arm::x1);
}

void emit_leave(arm::Assembler& assembler) {
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    assembler.emit(slot_types[slot] == Type::word ? arm::Inst::kIdStrh : arm::Inst::kIdStrb,
                   arm::w(convention.slot_homes[slot]), state_field(codegen::slot_fields[slot]));
  }
  assembler.strh(arm::w(convention.pc_home), state_field(offsetof(cpu::State, pc)));
  assembler.ldr(arm::x2, arm::ptr(arm::sp, clock_address_offset));
  assembler.str(clock_register, arm::ptr(arm::x2));
  assembler.mov(arm::w0, scratch);
  assembler.add(arm::sp, arm::sp, frame_size);
  pop_all(assembler, callee_saved);
  pop_all(assembler, frame_record);
  assembler.ret(arm::x30);
}

void emit_handler_call(arm::Assembler& assembler, std::uint32_t (*handle)(cpu::State*, std::uint32_t)) {
  const asmjit::Imm flags(arm::Predicate::SysReg::kNZCV);
  assembler.mrs(arm::x17, flags);
  push_all(assembler, caller_saved);
  assembler.mov(arm::x0, state_pointer);
  assembler.mov(arm::w1, scratch);
  assembler.mov(arm::x2, reinterpret_cast<std::uintptr_t>(handle));
  assembler.blr(arm::x2);
  assembler.mov(scratch, arm::w0);
  pop_all(assembler, caller_saved);
  assembler.msr(flags, arm::x17);
  assembler.ret(arm::x30);
}

}  // namespace

void write_link(arm::Assembler& assembler, bool decimal) {
  const arm::GpW pc = arm::w(convention.pc_home);
  if (decimal) assembler.orr(scratch, pc, link_key(0, true));
  assembler.ldr(scratch, arm::ptr(links_pointer, (decimal ? scratch : pc).x(), arm::lsl(2)));
  // A conditional branch would not reach Runtime::dispatch, but an empty link does.
  assembler.csel(scratch, arm::wzr, scratch, arm::CondCode::kGE);
  assembler.add(scratch.x(), cache_pointer, scratch.x());
  assembler.br(scratch.x());
}

}  // namespace a64

void codegen::emit_runtime(asmjit::CodeHolder& code, Runtime& runtime) {
  asmjit::a64::Assembler assembler(&code);
  const auto here = [&] { return code.baseAddress() + assembler.offset(); };
  runtime.dispatch = here();
  assembler.mov(a64::scratch, static_cast<unsigned>(Exit::dispatch));
  runtime.leave = here();
  a64::emit_leave(assembler);
  for (const bool decimal : {false, true}) {
    runtime.link[decimal ? 1 : 0] = here();
    a64::write_link(assembler, decimal);
  }
  runtime.trapped_read = here();
  a64::emit_handler_call(assembler, handle_read);
  runtime.trapped_write = here();
  a64::emit_handler_call(assembler, handle_write);
  runtime.enter = here();
  a64::emit_enter(assembler, runtime);
}

Exit codegen::enter(const Runtime& runtime, cpu::State& state, std::uint64_t entry, std::int64_t& clock) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the code was generated at that address.
  return reinterpret_cast<a64::EnterFunction>(runtime.enter)(&state, entry, &clock);
}

}  // namespace test65::jit
