#include "jit/x64/edges.h"

#include <algorithm>
#include <cstddef>

#include "jit/host.h"

namespace test65::jit::x64 {

EdgeWriter::EdgeWriter(x86::Assembler& assembler, const Runtime& runtime, std::size_t block_count)
    : assembler_(assembler), runtime_(runtime), labels_(block_count) {
  for (asmjit::Label& label : labels_) label = assembler.newLabel();
}

/// Register copies come first, each once its target is no longer another's source.
void EdgeWriter::move_slots(const Departure& departure) {
  std::array<Register, slot_count> sources{};
  const auto is_needed = [&](std::size_t slot) { return (departure.edge->needed >> slot & 1) != 0; };
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    const Register source = departure.slots[slot].reg;
    sources[slot] = is_needed(slot) && source != slot_homes[slot] ? source : no_register;
  }
  for (;;) {
    std::optional<std::size_t> chosen;
    bool is_blocked = true;
    for (std::size_t slot = 0; slot < slot_count && is_blocked; ++slot) {
      if (sources[slot] == no_register) continue;
      chosen = slot;
      is_blocked = std::ranges::count(sources, slot_homes[slot]) > 0;
    }
    if (!chosen) break;
    const Register home = slot_homes[*chosen];
    const Register source = std::exchange(sources[*chosen], no_register);
    if (!is_blocked) {
      assembler_.mov(low32(home), low32(source));
      continue;
    }
    // Only cycles are left, in which each source is read once.
    assembler_.xchg(low32(home), low32(source));
    for (std::size_t slot = 0; slot < slot_count; ++slot) {
      if (sources[slot] == home) sources[slot] = source == slot_homes[slot] ? no_register : source;
    }
  }
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    const Location& source = departure.slots[slot];
    if (is_needed(slot) && source.reg == no_register) load(assembler_, slot_homes[slot], source);
  }
}

void EdgeWriter::store_pc(const Location& pc) {
  const x86::Mem field = state_field(offsetof(cpu::State, pc), 2);
  if (pc.constant) {
    assembler_.mov(field, static_cast<std::int16_t>(*pc.constant));
  } else {
    assembler_.mov(field, x86::ax);
  }
}

void EdgeWriter::write_link(const Departure& departure) {
  const auto entry = static_cast<std::int32_t>(
      runtime_.links - runtime_.dispatch +
      sizeof(CodeOffset) * link_key(departure.pc.constant.value_or(0), departure.edge->decimal));
  store_pc(departure.pc);
  assembler_.add(clock_register, departure.edge->cycles);
  assembler_.jge(asmjit::Imm(runtime_.dispatch));
  assembler_.mov(x86::rcx, runtime_.dispatch);
  assembler_.mov(
      x86::eax, departure.pc.constant ? x86::dword_ptr(x86::rcx, entry) : x86::dword_ptr(x86::rcx, x86::rax, 2, entry));
  assembler_.add(x86::rax, x86::rcx);
  assembler_.jmp(x86::rax);
}

void EdgeWriter::write(const Departure& departure, std::optional<std::size_t> falls_into) {
  const Edge& edge = *departure.edge;
  if (!departure.pc.constant) load(assembler_, x86::Gp::kIdAx, departure.pc);
  move_slots(departure);
  switch (edge.kind) {
    case Edge::Kind::forward:
      if (edge.cycles != 0) assembler_.add(clock_register, edge.cycles);
      if (falls_into != edge.block) assembler_.jmp(labels_[edge.block]);
      break;
    case Edge::Kind::loop:
      assembler_.add(clock_register, edge.cycles);
      assembler_.jl(labels_[edge.block]);
      store_pc(departure.pc);
      assembler_.jmp(asmjit::Imm(runtime_.dispatch));
      break;
    case Edge::Kind::link: write_link(departure); break;
    case Edge::Kind::chain: assembler_.jmp(asmjit::Imm(runtime_.dispatch + edge.other_region)); break;
    case Edge::Kind::exit:
      store_pc(departure.pc);
      assembler_.add(clock_register, edge.cycles);
      assembler_.mov(x86::eax, static_cast<unsigned>(edge.exit));
      assembler_.jmp(asmjit::Imm(runtime_.leave));
      break;
  }
}

}  // namespace test65::jit::x64
