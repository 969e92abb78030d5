"""The stand-in's own ROM. It shares with Commodore's only the entry points and variables that clients rely on."""

import re

from .cpu import OPCODES

JAM = 0x02

# `!name` hands over to that method of Basic. `$XXXX:` sets the address.
SOURCE = """
$A474: ready: !print_ready; ldx #$FB; txs; ldx #$00; ldy #$0A; lda #$00; clc; clv
$A480: main: jmp ($0302)
$A483: jsr nest1; !accept_line
    statement: jsr $FFE1; beq break; ldx #$C8; jsr delay; !carry_out_statement; jmp statement
    break: !report_break; jmp ready
    sys: jsr call; php; sta $030C; stx $030D; sty $030E; pla; sta $030F; jmp statement
    call: lda $030F; pha; lda $030C; ldx $030D; ldy $030E; plp; jmp ($0014)
    nest1: jsr nest2; rts
    nest2: jsr nest3; rts
    nest3: jsr input; rts
    input: ldy #$0A; ldx #$00; clc; clv; jmp $E5CD

$E5C7: echo: !echo_key; ldx #$00; ldy #$0A; clc
$E5CD: idle: lda $C6; sta $CC; sta $0292; beq idle
    sei; !take_key; cli; ldx #$28; jsr delay; cmp #$0D; bne echo; rts
    delay: dex; bne delay; rts

$EA31: jsr $FFEA; jmp $EA7E
$EA7E: lda $DC0D
$EA81: pla; tay; pla; tax; pla; rti

$F13E: lda $C6; beq no_key; sei; !take_key; cli; no_key: clc; rts
$F1CA: !print_accumulator; clc; rts
$F69B: inc $A2; bne scan; inc $A1; bne scan; inc $A0; scan: lda $DC01; sta $91; rts
$F6ED: lda $91; cmp #$7F; rts

$FCE2: sei; cld; ldx #$FB; txs; !clear_variables; ldy #$20; boot: jsr delay; dey; bne boot
    !start_system; !print_banner; cli; jmp ready
$FE43: sei; jmp ($0318)
$FE47: bit $DD0D; rti
$FE66: !start_system; cli; jmp ready
$FF48: pha; txa; pha; tya; pha; tsx; lda $0104,x; and #$10; beq irq; jmp ($0316); irq: jmp ($0314)
$FFD2: jmp ($0326)
$FFE1: jmp ($0328)
$FFE4: jmp ($032A)
$FFEA: jmp $F69B
"""
HARDWARE_VECTORS = (0xFE43, 0xFCE2, 0xFF48)
RAM_VECTORS = {0x0302: 0xA483, 0x0314: 0xEA31, 0x0316: 0xFE66, 0x0318: 0xFE47}
RAM_VECTORS |= {0x0326: 0xF1CA, 0x0328: 0xF6ED, 0x032A: 0xF13E}
MODES = {"": "", "imm": r"#\$..", "zp": r"\$..", "abx": r"\$....,x", "ind": r"\(\$....\)", "abs": r"\$?\w+"}
LENGTHS = {"": 1, "imm": 2, "zp": 2, "rel": 2, "abx": 3, "ind": 3, "abs": 3}


def _encode(name, operand, address, labels):
    mode = "rel" if (name, "rel") in OPCODES else next(m for m in MODES if re.fullmatch(MODES[m], operand))
    number = re.search(r"\$(\w+)", operand)
    value = int(number[1], 16) if number else labels.get(operand, 0)
    if mode == "rel":
        value = (value - address - 2) & 0xFF
    return bytes([OPCODES.index((name, mode)), value & 0xFF, value >> 8])[: LENGTHS[mode]]


def _assemble(labels):
    image, hooks, address = bytearray([JAM]) * 0x10000, {}, 0
    for statement in re.split(r"[;\n]", SOURCE):
        *marks, instruction = (part.strip() for part in statement.split(":"))
        for mark in marks:
            if mark.startswith("$"):
                assert address <= int(mark[1:], 16), f"the code before {mark} is too long"
                address = int(mark[1:], 16)
            labels[mark] = address
        if instruction.startswith("!"):
            hooks[address] = instruction[1:]
            address += 1
        elif instruction:
            code = _encode(instruction[:3], instruction[4:], address, labels)
            image[address : address + len(code)] = code
            address += len(code)
    image[0xFFFA:] = b"".join(vector.to_bytes(2, "little") for vector in HARDWARE_VECTORS)
    return bytes(image), hooks


LABELS = {}
_assemble(LABELS)  # The first pass finds the labels.
IMAGE, HOOKS = _assemble(LABELS)
