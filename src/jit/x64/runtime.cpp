// The crossings between C++ and compiled code. They use the System V convention on every system, Windows included.

#include <cstddef>

#include "jit/codegen/handlers.h"
#include "jit/x64/convention.h"

namespace test65::jit {
namespace x64 {
namespace {

constexpr std::array<x86::Gpq, 6> callee_saved = {x86::rbx, x86::rbp, x86::r12, x86::r13, x86::r14, x86::r15};
constexpr std::array<x86::Gpq, 8> caller_saved = {x86::rcx, x86::rdx, x86::rsi, x86::rdi,
                                                  x86::r8,  x86::r9,  x86::r10, x86::r11};

/// With the seven pushes before it, this keeps RSP a multiple of 16.
constexpr std::int32_t frame_size = 4 * codegen::spill_count;
static_assert(frame_size % 16 == 0);

using EnterFunction = Exit(__attribute__((sysv_abi)) *)(cpu::State* state, std::uint64_t code, std::int64_t* clock);

template <auto handle>
__attribute__((sysv_abi)) std::uint32_t call_as_system_v(cpu::State* state, std::uint32_t access) {
  return handle(state, access);
}

x86::Mem field_of(std::size_t slot) {
  return state_field(codegen::slot_fields[slot], slot_types[slot] == Type::word ? 2 : 1);
}

template <std::size_t count>
void pop_all(x86::Assembler& assembler, const std::array<x86::Gpq, count>& pushed) {
  for (std::size_t index = count; index-- > 0;) assembler.pop(pushed[index]);
}

void emit_enter(x86::Assembler& assembler) {
  for (const x86::Gpq& reg : callee_saved) assembler.push(reg);
  assembler.push(x86::rdx);
  assembler.sub(x86::rsp, frame_size);
  assembler.mov(state_pointer, x86::rdi);
  assembler.mov(clock_register, x86::qword_ptr(x86::rdx));
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    assembler.movzx(low32(convention.slot_homes[slot]), field_of(slot));
  }
  assembler.jmp(x86::rsi);
}

void emit_leave(x86::Assembler& assembler) {
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    const Register home = convention.slot_homes[slot];
    assembler.mov(field_of(slot), slot_types[slot] == Type::word ? low16(home) : low8(home));
  }
  assembler.mov(state_field(offsetof(cpu::State, pc), 2), low16(convention.pc_home));
  assembler.add(x86::rsp, frame_size);
  assembler.pop(x86::rdx);
  assembler.mov(x86::qword_ptr(x86::rdx), clock_register);
  pop_all(assembler, callee_saved);
  assembler.ret();
}

template <auto handle>
void emit_handler_call(x86::Assembler& assembler) {
  for (const x86::Gpq& reg : caller_saved) assembler.push(reg);
  assembler.push(x86::rax);  // Aligns the stack.
  assembler.mov(x86::rdi, state_pointer);
  assembler.mov(x86::esi, x86::eax);
  assembler.mov(x86::rax, reinterpret_cast<std::uintptr_t>(&call_as_system_v<handle>));
  assembler.call(x86::rax);
  assembler.pop(x86::rcx);
  pop_all(assembler, caller_saved);
  assembler.ret();
}

}  // namespace

void write_link(x86::Assembler& assembler, const codegen::Runtime& runtime, bool decimal) {
  const auto table =
      static_cast<std::int32_t>(runtime.links - runtime.dispatch + sizeof(CodeOffset) * link_key(0, decimal));
  assembler.jge(asmjit::Imm(runtime.dispatch));
  assembler.mov(x86::rcx, runtime.dispatch);
  assembler.mov(x86::eax, x86::dword_ptr(x86::rcx, full(convention.pc_home), 2, table));
  assembler.add(x86::rax, x86::rcx);
  assembler.jmp(x86::rax);
}

}  // namespace x64

void codegen::emit_runtime(asmjit::CodeHolder& code, Runtime& runtime) {
  asmjit::x86::Assembler assembler(&code);
  const auto here = [&] { return code.baseAddress() + assembler.offset(); };
  runtime.dispatch = here();
  assembler.mov(asmjit::x86::eax, static_cast<unsigned>(Exit::dispatch));
  runtime.leave = here();
  x64::emit_leave(assembler);
  for (const bool decimal : {false, true}) {
    runtime.link[decimal ? 1 : 0] = here();
    x64::write_link(assembler, runtime, decimal);
  }
  runtime.trapped_read = here();
  x64::emit_handler_call<handle_read>(assembler);
  runtime.trapped_write = here();
  x64::emit_handler_call<handle_write>(assembler);
  runtime.enter = here();
  x64::emit_enter(assembler);
}

Exit codegen::enter(const Runtime& runtime, cpu::State& state, std::uint64_t entry, std::int64_t& clock) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the code was generated at that address.
  return reinterpret_cast<x64::EnterFunction>(runtime.enter)(&state, entry, &clock);
}

}  // namespace test65::jit
