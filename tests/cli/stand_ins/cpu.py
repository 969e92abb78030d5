"""An NMOS 6502 with exact cycles per instruction. A subclass supplies `view`, read() and write()."""

C, Z, I, D, B, UNUSED, V, N = (1 << bit for bit in range(8))  # noqa: E741

_MATRIX = """
brk ora.izx jam slo.izx nop.zp ora.zp asl.zp slo.zp php ora.imm asl.acc anc.imm nop.abs ora.abs asl.abs slo.abs
bpl.rel ora.izy jam slo.izy nop.zpx ora.zpx asl.zpx slo.zpx clc ora.aby nop slo.aby nop.abx ora.abx asl.abx slo.abx
jsr.abs and.izx jam rla.izx bit.zp and.zp rol.zp rla.zp plp and.imm rol.acc anc.imm bit.abs and.abs rol.abs rla.abs
bmi.rel and.izy jam rla.izy nop.zpx and.zpx rol.zpx rla.zpx sec and.aby nop rla.aby nop.abx and.abx rol.abx rla.abx
rti eor.izx jam sre.izx nop.zp eor.zp lsr.zp sre.zp pha eor.imm lsr.acc alr.imm jmp.abs eor.abs lsr.abs sre.abs
bvc.rel eor.izy jam sre.izy nop.zpx eor.zpx lsr.zpx sre.zpx cli eor.aby nop sre.aby nop.abx eor.abx lsr.abx sre.abx
rts adc.izx jam rra.izx nop.zp adc.zp ror.zp rra.zp pla adc.imm ror.acc arr.imm jmp.ind adc.abs ror.abs rra.abs
bvs.rel adc.izy jam rra.izy nop.zpx adc.zpx ror.zpx rra.zpx sei adc.aby nop rra.aby nop.abx adc.abx ror.abx rra.abx
nop.imm sta.izx nop.imm sax.izx sty.zp sta.zp stx.zp sax.zp dey nop.imm txa ane.imm sty.abs sta.abs stx.abs sax.abs
bcc.rel sta.izy jam sha.izy sty.zpx sta.zpx stx.zpy sax.zpy tya sta.aby txs tas.aby shy.abx sta.abx shx.aby sha.aby
ldy.imm lda.izx ldx.imm lax.izx ldy.zp lda.zp ldx.zp lax.zp tay lda.imm tax lxa.imm ldy.abs lda.abs ldx.abs lax.abs
bcs.rel lda.izy jam lax.izy ldy.zpx lda.zpx ldx.zpy lax.zpy clv lda.aby tsx las.aby ldy.abx lda.abx ldx.aby lax.aby
cpy.imm cmp.izx nop.imm dcp.izx cpy.zp cmp.zp dec.zp dcp.zp iny cmp.imm dex sbx.imm cpy.abs cmp.abs dec.abs dcp.abs
bne.rel cmp.izy jam dcp.izy nop.zpx cmp.zpx dec.zpx dcp.zpx cld cmp.aby nop dcp.aby nop.abx cmp.abx dec.abx dcp.abx
cpx.imm sbc.izx nop.imm isc.izx cpx.zp sbc.zp inc.zp isc.zp inx sbc.imm nop sbc.imm cpx.abs sbc.abs inc.abs isc.abs
beq.rel sbc.izy jam isc.izy nop.zpx sbc.zpx inc.zpx isc.zpx sed sbc.aby nop isc.aby nop.abx sbc.abx inc.abx isc.abx
"""
OPCODES = [entry.partition(".")[::2] for entry in _MATRIX.split()]

READ_CYCLES = {"imm": 2, "zp": 3, "zpx": 4, "zpy": 4, "abs": 4, "abx": 4, "aby": 4, "izx": 6, "izy": 5}
WRITE_CYCLES = READ_CYCLES | {"abx": 5, "aby": 5, "izy": 6}
STACK_CYCLES = {"brk": 7, "rti": 6, "rts": 6, "pha": 3, "php": 3, "pla": 4, "plp": 4}
BRANCHES = dict(bpl=(N, 0), bmi=(N, N), bvc=(V, 0), bvs=(V, V), bcc=(C, 0), bcs=(C, C), bne=(Z, 0), beq=(Z, Z))
FLAG_CHANGES = dict(clc=(C, 0), sec=(C, C), clv=(V, 0), cld=(D, 0), sed=(D, D), cli=(I, 0), sei=(I, I))
MOVES = dict(tax="ax", tay="ay", txa="xa", tya="ya", tsx=("sp", "x"), inx="xx", iny="yy", dex="xx", dey="yy")
MODIFIES = {name: (name, None) for name in ("asl", "lsr", "rol", "ror", "inc", "dec")}
MODIFIES |= dict(slo=("asl", "ora"), rla=("rol", "and"), sre=("lsr", "eor"))
MODIFIES |= dict(rra=("ror", "adc"), dcp=("dec", "cmp"), isc=("inc", "sbc"))
STORES = dict(sta=lambda c: c.a, stx=lambda c: c.x, sty=lambda c: c.y, sax=lambda c: c.a & c.x)
UNSTABLE_STORES = dict(sha=STORES["sax"], tas=STORES["sax"], shx=STORES["stx"], shy=STORES["sty"])


class Cpu:
    """As in VICE, `p` keeps a B flag: BRK sets it, an interrupt clears it and PLP loads it."""

    def __init__(self):
        self.a = self.x = self.y = self.sp = self.pc = self.clock = 0
        self.p = UNUSED | I
        self.jammed = False
        # The IRQ test right after CLI, SEI or PLP still sees the old I.
        self.old_i, self.old_i_clock = 0, -1

    def execute(self):
        run, cycles = INSTRUCTIONS[self.view[self.pc]]
        self.pc = (self.pc + 1) & 0xFFFF
        self.clock += cycles
        run(self)

    def irq_is_masked(self):
        return self.old_i if self.old_i_clock == self.clock else self.p & I

    def interrupt(self, vector):
        self.clock += 7
        self.p &= ~B
        self.enter_handler(vector)

    def enter_handler(self, vector):
        self.push_word(self.pc)
        self.push(self.p)
        self.p |= I
        self.pc = self.read_word(vector)

    def fetch(self):
        value = self.view[self.pc]
        self.pc = (self.pc + 1) & 0xFFFF
        return value

    def fetch_word(self):
        return self.fetch() | self.fetch() << 8

    def read_word(self, address):
        """A pointer never crosses a page."""
        return self.read(address) | self.read(address & 0xFF00 | (address + 1) & 0xFF) << 8

    def push(self, value):
        self.write(0x100 | self.sp, value)
        self.sp = (self.sp - 1) & 0xFF

    def push_word(self, value):
        self.push(value >> 8)
        self.push(value & 0xFF)

    def pull(self):
        self.sp = (self.sp + 1) & 0xFF
        return self.read(0x100 | self.sp)

    def flag(self, bit, is_set):
        self.p = self.p | bit if is_set else self.p & ~bit

    def nz(self, value):
        value &= 0xFF
        self.p = self.p & ~(N | Z) | (value & N if value else Z)
        return value

    def nzc(self, value, carry):
        self.flag(C, carry)
        return self.nz(value)

    def compare(self, register, value):
        return self.nzc(register - value, register >= value)

    def set_flags_late(self, flags):
        self.old_i, self.old_i_clock, self.p = self.p & I, self.clock, flags

    def op_adc(self, value):
        a, carry = self.a, self.p & C
        total = a + value + carry
        self.nz(total)
        if self.p & D:
            low = (a & 15) + (value & 15) + carry
            total = (a & 0xF0) + (value & 0xF0) + (low if low < 10 else 16 + (low + 6) % 16)
            self.flag(N, total & N)
        self.flag(V, ~(a ^ value) & (a ^ total) & N)
        if self.p & D and total >= 0xA0:
            total += 0x60
        self.flag(C, total > 0xFF)
        self.a = total & 0xFF

    def op_sbc(self, value):
        a, borrow = self.a, ~self.p & C
        total = a - value - borrow
        self.nzc(total, total >= 0)
        self.flag(V, (a ^ value) & (a ^ total) & N)
        if self.p & D:
            low = (a & 15) - (value & 15) - borrow
            total = (a & 0xF0) - (value & 0xF0) + (low if low >= 0 else (low - 6) % 16 - 16)
            total -= 0x60 if total < 0 else 0
        self.a = total & 0xFF

    def op_arr(self, value):
        value &= self.a
        result = self.nzc(value >> 1 | (self.p & C) << 7, value & N)
        self.flag(V, (result ^ value) & V)
        if self.p & D:
            if (value & 15) + (value & 1) > 5:
                result = result & 0xF0 | (result + 6) & 15
            self.flag(C, (value & 0xF0) + (value & 0x10) > 0x50)
            result += 0x60 * (self.p & C)
        self.a = result & 0xFF

    def op_bit(self, value):
        self.p = self.p & ~(N | V | Z) | value & (N | V) | (0 if value & self.a else Z)

    def op_las(self, value):
        self.a = self.x = self.sp = self.nz(value & self.sp)

    def op_lax(self, value):
        self.a = self.x = self.nz(value)

    def op_brk(self):
        self.fetch()
        self.p |= B
        self.enter_handler(0xFFFE)

    def op_jsr(self):
        low = self.fetch()
        self.push_word(self.pc)
        self.pc = low | self.fetch() << 8

    def op_rts(self):
        self.pc = ((self.pull() | self.pull() << 8) + 1) & 0xFFFF

    def op_rti(self):
        self.p = self.pull() | UNUSED
        self.pc = self.pull() | self.pull() << 8

    def op_jam(self):
        self.pc = (self.pc - 1) & 0xFFFF
        self.jammed = True


def _into(register, result):
    return lambda c, *operand: setattr(c, register, c.nz(result(c, *operand)))


OPERATIONS = {name[3:]: method for name, method in vars(Cpu).items() if name.startswith("op_")} | {
    "lda": _into("a", lambda c, v: v),
    "ldx": _into("x", lambda c, v: v),
    "ldy": _into("y", lambda c, v: v),
    "ora": _into("a", lambda c, v: c.a | v),
    "and": _into("a", lambda c, v: c.a & v),
    "eor": _into("a", lambda c, v: c.a ^ v),
    "anc": _into("a", lambda c, v: c.nzc(c.a & v, c.a & v & N)),
    "alr": _into("a", lambda c, v: c.nzc((c.a & v) >> 1, c.a & v & 1)),
    "ane": _into("a", lambda c, v: (c.a | 0xEF) & c.x & v),
    "sbx": _into("x", lambda c, v: c.compare(c.a & c.x, v)),
    "pla": _into("a", Cpu.pull),
    "lxa": lambda c, v: c.op_lax((c.a | 0xEE) & v),
    "cmp": lambda c, v: c.compare(c.a, v),
    "cpx": lambda c, v: c.compare(c.x, v),
    "cpy": lambda c, v: c.compare(c.y, v),
    "asl": lambda c, v: c.nzc(v << 1, v & N),
    "lsr": lambda c, v: c.nzc(v >> 1, v & 1),
    "rol": lambda c, v: c.nzc(v << 1 | c.p & C, v & N),
    "ror": lambda c, v: c.nzc(v >> 1 | (c.p & C) << 7, v & 1),
    "inc": lambda c, v: c.nz(v + 1),
    "dec": lambda c, v: c.nz(v - 1),
    "pha": lambda c: c.push(c.a),
    "php": lambda c: c.push(c.p | B),
    "plp": lambda c: c.set_flags_late(c.pull() | UNUSED),
    "txs": lambda c: setattr(c, "sp", c.x),
    "nop": lambda c, *operand: None,
    # Through the instance, so that a subclass can put a JAM to use.
    "jam": lambda c: c.op_jam(),
}

# Each gives a base address and the index that may carry it into the next page.
ADDRESSING = {
    "zp": lambda c: (c.fetch(), 0),
    "zpx": lambda c: ((c.fetch() + c.x) & 0xFF, 0),
    "zpy": lambda c: ((c.fetch() + c.y) & 0xFF, 0),
    "abs": lambda c: (c.fetch_word(), 0),
    "abx": lambda c: (c.fetch_word(), c.x),
    "aby": lambda c: (c.fetch_word(), c.y),
    "ind": lambda c: (c.read_word(c.fetch_word()), 0),
    "izx": lambda c: (c.read_word((c.fetch() + c.x) & 0xFF), 0),
    "izy": lambda c: (c.read_word(c.fetch()), c.y),
}


def _instruction(name, mode):
    """Returns what it does, and its cycles before any page crossing or taken branch."""
    operation, locate = OPERATIONS.get(name), ADDRESSING.get(mode)

    def branch(c):
        offset = (c.fetch() ^ 0x80) - 0x80
        bit, wanted = BRANCHES[name]
        if c.p & bit == wanted:
            target = (c.pc + offset) & 0xFFFF
            c.clock += 2 if (target ^ c.pc) > 0xFF else 1
            c.pc = target

    def load(c):
        base, index = locate(c)
        c.clock += (base & 0xFF) + index > 0xFF
        operation(c, c.read((base + index) & 0xFFFF))

    def unstable_store(c):
        base, index = locate(c)
        if name == "tas":
            c.sp = c.a & c.x
        value = UNSTABLE_STORES[name](c) & ((base >> 8) + 1)
        page = value if (base & 0xFF) + index > 0xFF else base >> 8
        c.write(page << 8 | (base + index) & 0xFF, value)

    def modify(c):
        change, then = MODIFIES[name]
        address = sum(locate(c)) & 0xFFFF
        value = c.read(address)
        # The old value is written first, which is how `ASL $D019` acknowledges an interrupt.
        if address >> 12 == 0xD:
            c.write(address, value)
        value = OPERATIONS[change](c, value)
        c.write(address, value)
        if then:
            OPERATIONS[then](c, value)

    if name in BRANCHES:
        return branch, 2
    if name in FLAG_CHANGES:
        bit, value = FLAG_CHANGES[name]
        return lambda c: c.set_flags_late(c.p & ~bit | value), 2
    if name in MOVES:
        (source, target), change = MOVES[name], {"in": 1, "de": -1}.get(name[:2], 0)
        return _into(target, lambda c: getattr(c, source) + change), 2
    if name == "jmp":
        return lambda c: setattr(c, "pc", locate(c)[0]), 3 if mode == "abs" else 5
    if name == "jsr":
        return operation, 6
    if name in STORES:
        return lambda c: c.write(sum(locate(c)) & 0xFFFF, STORES[name](c)), WRITE_CYCLES[mode]
    if name in UNSTABLE_STORES:
        return unstable_store, WRITE_CYCLES[mode]
    if mode == "acc":
        return lambda c: setattr(c, "a", operation(c, c.a)), 2
    if name in MODIFIES:
        return modify, WRITE_CYCLES[mode] + 2
    if mode == "imm":
        return lambda c: operation(c, c.fetch()), 2
    return (load, READ_CYCLES[mode]) if mode else (operation, STACK_CYCLES.get(name, 2))


INSTRUCTIONS = [_instruction(name, mode) for name, mode in OPCODES]
