#include "jit/x64/runtime.h"

#include <cstddef>

namespace test65::jit::x64 {
namespace {

constexpr std::array<x86::Gpq, 6> callee_saved = {x86::rbx, x86::rbp, x86::r12, x86::r13, x86::r14, x86::r15};
constexpr std::array<x86::Gpq, 8> caller_saved = {x86::rcx, x86::rdx, x86::rsi, x86::rdi,
                                                  x86::r8,  x86::r9,  x86::r10, x86::r11};

constexpr std::array<std::size_t, slot_count> slot_fields = {
    offsetof(cpu::State, a),     offsetof(cpu::State, x),        offsetof(cpu::State, y), offsetof(cpu::State, s),
    offsetof(cpu::State, carry), offsetof(cpu::State, overflow), offsetof(cpu::State, nz)};

/// With the seven pushes before it, this keeps RSP a multiple of 16.
constexpr std::int32_t frame_size = 4 * spill_count;
static_assert(frame_size % 16 == 0);

x86::Mem field_of(std::size_t slot) { return state_field(slot_fields[slot], slot_types[slot] == Type::word ? 2 : 1); }

cpu::Purpose purpose_in(std::uint32_t access) { return static_cast<cpu::Purpose>(access >> 24); }

__attribute__((sysv_abi)) std::uint8_t handle_read(cpu::State* state, std::uint32_t access) {
  return state->handler->trapped_read(static_cast<std::uint16_t>(access), purpose_in(access));
}

__attribute__((sysv_abi)) std::uint8_t handle_write(cpu::State* state, std::uint32_t access) {
  const auto value = static_cast<std::uint8_t>(access >> 16);
  return state->handler->trapped_write(static_cast<std::uint16_t>(access), value, purpose_in(access)) ? 1 : 0;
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
  for (std::size_t slot = 0; slot < slot_count; ++slot) assembler.movzx(low32(slot_homes[slot]), field_of(slot));
  assembler.jmp(x86::rsi);
}

void emit_leave(x86::Assembler& assembler) {
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    assembler.mov(field_of(slot), slot_types[slot] == Type::word ? low16(slot_homes[slot]) : low8(slot_homes[slot]));
  }
  assembler.add(x86::rsp, frame_size);
  assembler.pop(x86::rdx);
  assembler.mov(x86::qword_ptr(x86::rdx), clock_register);
  pop_all(assembler, callee_saved);
  assembler.ret();
}

void emit_handler_call(x86::Assembler& assembler, decltype(&handle_read) handler) {
  for (const x86::Gpq& reg : caller_saved) assembler.push(reg);
  assembler.push(x86::rax);  // Aligns the stack.
  assembler.mov(x86::rdi, state_pointer);
  assembler.mov(x86::esi, x86::eax);
  assembler.mov(x86::rax, reinterpret_cast<std::uintptr_t>(handler));
  assembler.call(x86::rax);
  assembler.pop(x86::rcx);
  pop_all(assembler, caller_saved);
  assembler.ret();
}

}  // namespace

std::size_t emit_runtime(x86::Assembler& assembler, std::uint64_t base, Runtime& runtime) {
  runtime.dispatch = base;
  assembler.mov(x86::eax, static_cast<unsigned>(Exit::dispatch));
  runtime.leave = base + assembler.offset();
  emit_leave(assembler);
  runtime.trapped_read = base + assembler.offset();
  emit_handler_call(assembler, handle_read);
  runtime.trapped_write = base + assembler.offset();
  emit_handler_call(assembler, handle_write);
  const std::size_t enter = assembler.offset();
  emit_enter(assembler);
  return enter;
}

}  // namespace test65::jit::x64
