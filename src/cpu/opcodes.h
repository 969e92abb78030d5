#pragma once

// The one opcode table, which the interpreter, the JIT and the disassembler all read:
//
//   const Instruction& row = opcode_table(Variant::nmos)[0xC7];  // {Op::dcp, Mode::zp, 5}

#include <array>
#include <cstdint>

namespace test65::cpu {

enum class Variant : std::uint8_t { nmos, ricoh_2a03, wdc_65c02, rockwell_65c02, synertek_65sc02 };

constexpr bool is_cmos(Variant variant) { return variant >= Variant::wdc_65c02; }
constexpr bool has_decimal_mode(Variant variant) { return variant != Variant::ricoh_2a03; }

// clang-format off
/// Grouped by how they use their operand; the predicates below rely on the order.
enum class Op : std::uint8_t {
  // Read it.
  adc, and_, bit, cmp, cpx, cpy, eor, lda, ldx, ldy, ora, sbc, nop, alr, anc, ane, arr, las, lax, lxa, sbx,
  // Read it and write it back.
  asl, dec, inc, lsr, rol, ror, trb, tsb, rmb, smb, dcp, isc, rla, rra, slo, sre,
  // Write it.
  sta, stx, sty, stz, sax, sha, shx, shy, tas,
  // Have none.
  clc, cld, cli, clv, sec, sed, sei, dex, dey, inx, iny, tax, tay, tsx, txa, txs, tya,
  pha, php, phx, phy, pla, plp, plx, ply,
  // Branch.
  bcc, bcs, beq, bmi, bne, bpl, bvc, bvs, bra, bbr, bbs,
  // Jump.
  jmp, jsr, rts, rti, brk,
  // Halt.
  jam, stp, wai,
};
// clang-format on
constexpr std::size_t op_count = static_cast<std::size_t>(Op::wai) + 1;

constexpr bool reads_operand(Op op) { return op < Op::asl; }
constexpr bool modifies_operand(Op op) { return op >= Op::asl && op < Op::sta; }
constexpr bool writes_operand(Op op) { return op >= Op::sta && op < Op::clc; }
constexpr bool is_branch(Op op) { return op >= Op::bcc && op < Op::jmp; }
constexpr bool transfers_control(Op op) { return op >= Op::bcc; }
/// Going to its own address, it would do so for ever.
constexpr bool can_get_stuck(Op op) { return is_branch(op) || op == Op::jmp; }
constexpr bool halts(Op op) { return op >= Op::jam; }
constexpr bool is_bit_instruction(Op op) { return op == Op::rmb || op == Op::smb || op == Op::bbr || op == Op::bbs; }

enum class Mode : std::uint8_t {
  imp,  // implied
  acc,  // A
  imm,  // #$12
  zp,   // $12
  zpx,  // $12,X
  zpy,  // $12,Y
  izx,  // ($12,X)
  izy,  // ($12),Y
  izp,  // ($12)
  rel,  // branch offset
  abs,  // $1234
  abx,  // $1234,X
  aby,  // $1234,Y
  ind,  // ($1234)
  iax,  // ($1234,X)
  zpr,  // $12, branch offset
};

struct Instruction {
  Op op = Op::nop;
  Mode mode = Mode::imp;
  /// Without page crossings, a taken branch or the 65C02's decimal cycle.
  std::uint8_t cycles = 0;
  bool documented = true;
  /// The bit that RMB, SMB, BBR and BBS work on.
  std::uint8_t bit = 0;

  constexpr unsigned length() const { return mode <= Mode::acc ? 1 : mode <= Mode::rel ? 2 : 3; }
};

/// The most that one instruction can take.
constexpr unsigned max_instruction_cycles = 8;
constexpr unsigned max_instruction_length = 3;

using OpcodeTable = std::array<Instruction, 256>;

constexpr OpcodeTable make_nmos_table() {
  using enum Op;
  constexpr auto imp = Mode::imp, acc = Mode::acc, imm = Mode::imm, zp = Mode::zp, zpx = Mode::zpx, zpy = Mode::zpy,
                 izx = Mode::izx, izy = Mode::izy, rel = Mode::rel, abs = Mode::abs, abx = Mode::abx, aby = Mode::aby,
                 ind = Mode::ind;
  constexpr auto undoc = [](Op op, Mode mode, std::uint8_t cycles) { return Instruction{op, mode, cycles, false}; };
  // clang-format off
  return {{
    /* 00 */ {brk, imp, 7},       {ora, izx, 6},       undoc(jam, imp, 2),  undoc(slo, izx, 8),
    /* 04 */ undoc(nop, zp, 3),   {ora, zp, 3},        {asl, zp, 5},        undoc(slo, zp, 5),
    /* 08 */ {php, imp, 3},       {ora, imm, 2},       {asl, acc, 2},       undoc(anc, imm, 2),
    /* 0C */ undoc(nop, abs, 4),  {ora, abs, 4},       {asl, abs, 6},       undoc(slo, abs, 6),
    /* 10 */ {bpl, rel, 2},       {ora, izy, 5},       undoc(jam, imp, 2),  undoc(slo, izy, 8),
    /* 14 */ undoc(nop, zpx, 4),  {ora, zpx, 4},       {asl, zpx, 6},       undoc(slo, zpx, 6),
    /* 18 */ {clc, imp, 2},       {ora, aby, 4},       undoc(nop, imp, 2),  undoc(slo, aby, 7),
    /* 1C */ undoc(nop, abx, 4),  {ora, abx, 4},       {asl, abx, 7},       undoc(slo, abx, 7),
    /* 20 */ {jsr, abs, 6},       {and_, izx, 6},      undoc(jam, imp, 2),  undoc(rla, izx, 8),
    /* 24 */ {bit, zp, 3},        {and_, zp, 3},       {rol, zp, 5},        undoc(rla, zp, 5),
    /* 28 */ {plp, imp, 4},       {and_, imm, 2},      {rol, acc, 2},       undoc(anc, imm, 2),
    /* 2C */ {bit, abs, 4},       {and_, abs, 4},      {rol, abs, 6},       undoc(rla, abs, 6),
    /* 30 */ {bmi, rel, 2},       {and_, izy, 5},      undoc(jam, imp, 2),  undoc(rla, izy, 8),
    /* 34 */ undoc(nop, zpx, 4),  {and_, zpx, 4},      {rol, zpx, 6},       undoc(rla, zpx, 6),
    /* 38 */ {sec, imp, 2},       {and_, aby, 4},      undoc(nop, imp, 2),  undoc(rla, aby, 7),
    /* 3C */ undoc(nop, abx, 4),  {and_, abx, 4},      {rol, abx, 7},       undoc(rla, abx, 7),
    /* 40 */ {rti, imp, 6},       {eor, izx, 6},       undoc(jam, imp, 2),  undoc(sre, izx, 8),
    /* 44 */ undoc(nop, zp, 3),   {eor, zp, 3},        {lsr, zp, 5},        undoc(sre, zp, 5),
    /* 48 */ {pha, imp, 3},       {eor, imm, 2},       {lsr, acc, 2},       undoc(alr, imm, 2),
    /* 4C */ {jmp, abs, 3},       {eor, abs, 4},       {lsr, abs, 6},       undoc(sre, abs, 6),
    /* 50 */ {bvc, rel, 2},       {eor, izy, 5},       undoc(jam, imp, 2),  undoc(sre, izy, 8),
    /* 54 */ undoc(nop, zpx, 4),  {eor, zpx, 4},       {lsr, zpx, 6},       undoc(sre, zpx, 6),
    /* 58 */ {cli, imp, 2},       {eor, aby, 4},       undoc(nop, imp, 2),  undoc(sre, aby, 7),
    /* 5C */ undoc(nop, abx, 4),  {eor, abx, 4},       {lsr, abx, 7},       undoc(sre, abx, 7),
    /* 60 */ {rts, imp, 6},       {adc, izx, 6},       undoc(jam, imp, 2),  undoc(rra, izx, 8),
    /* 64 */ undoc(nop, zp, 3),   {adc, zp, 3},        {ror, zp, 5},        undoc(rra, zp, 5),
    /* 68 */ {pla, imp, 4},       {adc, imm, 2},       {ror, acc, 2},       undoc(arr, imm, 2),
    /* 6C */ {jmp, ind, 5},       {adc, abs, 4},       {ror, abs, 6},       undoc(rra, abs, 6),
    /* 70 */ {bvs, rel, 2},       {adc, izy, 5},       undoc(jam, imp, 2),  undoc(rra, izy, 8),
    /* 74 */ undoc(nop, zpx, 4),  {adc, zpx, 4},       {ror, zpx, 6},       undoc(rra, zpx, 6),
    /* 78 */ {sei, imp, 2},       {adc, aby, 4},       undoc(nop, imp, 2),  undoc(rra, aby, 7),
    /* 7C */ undoc(nop, abx, 4),  {adc, abx, 4},       {ror, abx, 7},       undoc(rra, abx, 7),
    /* 80 */ undoc(nop, imm, 2),  {sta, izx, 6},       undoc(nop, imm, 2),  undoc(sax, izx, 6),
    /* 84 */ {sty, zp, 3},        {sta, zp, 3},        {stx, zp, 3},        undoc(sax, zp, 3),
    /* 88 */ {dey, imp, 2},       undoc(nop, imm, 2),  {txa, imp, 2},       undoc(ane, imm, 2),
    /* 8C */ {sty, abs, 4},       {sta, abs, 4},       {stx, abs, 4},       undoc(sax, abs, 4),
    /* 90 */ {bcc, rel, 2},       {sta, izy, 6},       undoc(jam, imp, 2),  undoc(sha, izy, 6),
    /* 94 */ {sty, zpx, 4},       {sta, zpx, 4},       {stx, zpy, 4},       undoc(sax, zpy, 4),
    /* 98 */ {tya, imp, 2},       {sta, aby, 5},       {txs, imp, 2},       undoc(tas, aby, 5),
    /* 9C */ undoc(shy, abx, 5),  {sta, abx, 5},       undoc(shx, aby, 5),  undoc(sha, aby, 5),
    /* A0 */ {ldy, imm, 2},       {lda, izx, 6},       {ldx, imm, 2},       undoc(lax, izx, 6),
    /* A4 */ {ldy, zp, 3},        {lda, zp, 3},        {ldx, zp, 3},        undoc(lax, zp, 3),
    /* A8 */ {tay, imp, 2},       {lda, imm, 2},       {tax, imp, 2},       undoc(lxa, imm, 2),
    /* AC */ {ldy, abs, 4},       {lda, abs, 4},       {ldx, abs, 4},       undoc(lax, abs, 4),
    /* B0 */ {bcs, rel, 2},       {lda, izy, 5},       undoc(jam, imp, 2),  undoc(lax, izy, 5),
    /* B4 */ {ldy, zpx, 4},       {lda, zpx, 4},       {ldx, zpy, 4},       undoc(lax, zpy, 4),
    /* B8 */ {clv, imp, 2},       {lda, aby, 4},       {tsx, imp, 2},       undoc(las, aby, 4),
    /* BC */ {ldy, abx, 4},       {lda, abx, 4},       {ldx, aby, 4},       undoc(lax, aby, 4),
    /* C0 */ {cpy, imm, 2},       {cmp, izx, 6},       undoc(nop, imm, 2),  undoc(dcp, izx, 8),
    /* C4 */ {cpy, zp, 3},        {cmp, zp, 3},        {dec, zp, 5},        undoc(dcp, zp, 5),
    /* C8 */ {iny, imp, 2},       {cmp, imm, 2},       {dex, imp, 2},       undoc(sbx, imm, 2),
    /* CC */ {cpy, abs, 4},       {cmp, abs, 4},       {dec, abs, 6},       undoc(dcp, abs, 6),
    /* D0 */ {bne, rel, 2},       {cmp, izy, 5},       undoc(jam, imp, 2),  undoc(dcp, izy, 8),
    /* D4 */ undoc(nop, zpx, 4),  {cmp, zpx, 4},       {dec, zpx, 6},       undoc(dcp, zpx, 6),
    /* D8 */ {cld, imp, 2},       {cmp, aby, 4},       undoc(nop, imp, 2),  undoc(dcp, aby, 7),
    /* DC */ undoc(nop, abx, 4),  {cmp, abx, 4},       {dec, abx, 7},       undoc(dcp, abx, 7),
    /* E0 */ {cpx, imm, 2},       {sbc, izx, 6},       undoc(nop, imm, 2),  undoc(isc, izx, 8),
    /* E4 */ {cpx, zp, 3},        {sbc, zp, 3},        {inc, zp, 5},        undoc(isc, zp, 5),
    /* E8 */ {inx, imp, 2},       {sbc, imm, 2},       {nop, imp, 2},       undoc(sbc, imm, 2),
    /* EC */ {cpx, abs, 4},       {sbc, abs, 4},       {inc, abs, 6},       undoc(isc, abs, 6),
    /* F0 */ {beq, rel, 2},       {sbc, izy, 5},       undoc(jam, imp, 2),  undoc(isc, izy, 8),
    /* F4 */ undoc(nop, zpx, 4),  {sbc, zpx, 4},       {inc, zpx, 6},       undoc(isc, zpx, 6),
    /* F8 */ {sed, imp, 2},       {sbc, aby, 4},       undoc(nop, imp, 2),  undoc(isc, aby, 7),
    /* FC */ undoc(nop, abx, 4),  {sbc, abx, 4},       {inc, abx, 7},       undoc(isc, abx, 7),
  }};
  // clang-format on
}

/// What a 65C02 does with an opcode that it has no instruction for: a NOP whose size follows the column.
constexpr Instruction cmos_filler(unsigned opcode) {
  if (opcode == 0x44) return {Op::nop, Mode::zp, 3, false};
  if (opcode == 0x5C) return {Op::nop, Mode::abs, 8, false};
  switch (opcode & 0x0F) {
    case 0x2: return {Op::nop, Mode::imm, 2, false};
    case 0x4: return {Op::nop, Mode::zpx, 4, false};
    case 0xC: return {Op::nop, Mode::abs, 4, false};
    default: return {Op::nop, Mode::imp, 1, false};
  }
}

constexpr OpcodeTable make_cmos_table(Variant variant) {
  using enum Op;
  OpcodeTable table = make_nmos_table();
  for (unsigned opcode = 0; opcode < table.size(); ++opcode) {
    if (!table[opcode].documented) table[opcode] = cmos_filler(opcode);
  }
  struct Change {
    std::uint8_t opcode;
    Instruction instruction;
  };
  // clang-format off
  constexpr auto changes = std::to_array<Change>({
    {0x12, {ora, Mode::izp, 5}}, {0x32, {and_, Mode::izp, 5}}, {0x52, {eor, Mode::izp, 5}}, {0x72, {adc, Mode::izp, 5}},
    {0x92, {sta, Mode::izp, 5}}, {0xB2, {lda, Mode::izp, 5}},  {0xD2, {cmp, Mode::izp, 5}}, {0xF2, {sbc, Mode::izp, 5}},
    {0x04, {tsb, Mode::zp, 5}},  {0x0C, {tsb, Mode::abs, 6}},  {0x14, {trb, Mode::zp, 5}},  {0x1C, {trb, Mode::abs, 6}},
    {0x64, {stz, Mode::zp, 3}},  {0x74, {stz, Mode::zpx, 4}},  {0x9C, {stz, Mode::abs, 4}}, {0x9E, {stz, Mode::abx, 5}},
    {0x5A, {phy, Mode::imp, 3}}, {0x7A, {ply, Mode::imp, 4}},  {0xDA, {phx, Mode::imp, 3}}, {0xFA, {plx, Mode::imp, 4}},
    {0x1E, {asl, Mode::abx, 6}}, {0x3E, {rol, Mode::abx, 6}},  {0x5E, {lsr, Mode::abx, 6}}, {0x7E, {ror, Mode::abx, 6}},
    {0x34, {bit, Mode::zpx, 4}}, {0x3C, {bit, Mode::abx, 4}},  {0x89, {bit, Mode::imm, 2}}, {0x80, {bra, Mode::rel, 2}},
    {0x1A, {inc, Mode::acc, 2}}, {0x3A, {dec, Mode::acc, 2}},  {0x6C, {jmp, Mode::ind, 6}}, {0x7C, {jmp, Mode::iax, 6}},
  });
  // clang-format on
  for (const Change& change : changes) table[change.opcode] = change.instruction;
  for (std::uint8_t number = 0; number < 8 && variant != Variant::synertek_65sc02; ++number) {
    table[0x07 + 16U * number] = {rmb, Mode::zp, 5, true, number};
    table[0x87 + 16U * number] = {smb, Mode::zp, 5, true, number};
    table[0x0F + 16U * number] = {bbr, Mode::zpr, 5, true, number};
    table[0x8F + 16U * number] = {bbs, Mode::zpr, 5, true, number};
  }
  if (variant == Variant::wdc_65c02) {
    table[0xCB] = {wai, Mode::imp, 3};
    table[0xDB] = {stp, Mode::imp, 3};
  }
  return table;
}

inline constexpr std::array<OpcodeTable, 4> opcode_tables = {make_nmos_table(), make_cmos_table(Variant::wdc_65c02),
                                                             make_cmos_table(Variant::rockwell_65c02),
                                                             make_cmos_table(Variant::synertek_65sc02)};

constexpr const OpcodeTable& opcode_table(Variant variant) {
  return opcode_tables[is_cmos(variant) ? static_cast<std::size_t>(variant) - 1 : 0];
}

}  // namespace test65::cpu
